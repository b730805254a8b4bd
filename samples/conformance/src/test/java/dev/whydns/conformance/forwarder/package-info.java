/** Holds the model of a forwarder against real dnsmasq, unbound and BIND. */
package dev.whydns.conformance.forwarder;
