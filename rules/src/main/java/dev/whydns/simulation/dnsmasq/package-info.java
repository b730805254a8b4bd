/** The model of dnsmasq, as far as listening and forwarding go. */
package dev.whydns.simulation.dnsmasq;
