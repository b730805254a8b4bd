/** Parses a Corefile. */
package dev.whydns.parsers.coredns;
