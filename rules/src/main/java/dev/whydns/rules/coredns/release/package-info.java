/** Rules about the lines of a Corefile that a release of CoreDNS refuses. */
package dev.whydns.rules.coredns.release;
