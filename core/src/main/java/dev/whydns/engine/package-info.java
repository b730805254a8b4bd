/** Runs rules over a snapshot, and weighs, ranks and silences what they find. */
package dev.whydns.engine;
