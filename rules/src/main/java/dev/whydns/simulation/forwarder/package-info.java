/** How dnsmasq, unbound and BIND take a query, and answer, forward or withhold it. */
package dev.whydns.simulation.forwarder;
