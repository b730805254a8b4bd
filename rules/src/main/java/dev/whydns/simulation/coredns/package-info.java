/** The model of CoreDNS: its server blocks, and the plugins that decide a reply. */
package dev.whydns.simulation.coredns;
