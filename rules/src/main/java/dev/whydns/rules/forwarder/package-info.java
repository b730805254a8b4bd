/** The rules about answers that dnsmasq, unbound or BIND keep back by their own settings. */
package dev.whydns.rules.forwarder;
