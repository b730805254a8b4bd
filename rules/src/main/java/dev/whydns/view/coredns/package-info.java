/** What CoreDNS does with a name, and what keeps it from starting. */
package dev.whydns.view.coredns;
