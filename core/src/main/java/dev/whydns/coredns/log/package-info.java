/** The lines of CoreDNS's log, as typed symptoms. */
package dev.whydns.coredns.log;
