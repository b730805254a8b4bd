/** Reads the configuration of unbound and BIND. */
package dev.whydns.parsers.forwarder;
