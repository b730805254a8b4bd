/** The options of dnsmasq, and the instances that a place has. */
package dev.whydns.dnsmasq;
