/** Reads the configuration and the log of dnsmasq. */
package dev.whydns.parsers.dnsmasq;
