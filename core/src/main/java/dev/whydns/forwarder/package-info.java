/** One model of a forwarding DNS server, which the readers of dnsmasq, unbound and BIND fill. */
package dev.whydns.forwarder;
