/** Rules about the address ranges of pods, Services and containers. */
package dev.whydns.rules.podnet;
