/** Finds the instances of CoreDNS in an input, and reads their logs. */
package dev.whydns.parsers.coredns.input;
