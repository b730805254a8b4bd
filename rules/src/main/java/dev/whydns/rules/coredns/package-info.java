/** Rules about what CoreDNS does with a name, and about the failures that it logs. */
package dev.whydns.rules.coredns;
