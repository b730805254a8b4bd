/** A Corefile as it is written. */
package dev.whydns.coredns;
