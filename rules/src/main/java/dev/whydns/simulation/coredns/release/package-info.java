/** The settings that each release of CoreDNS accepts. */
package dev.whydns.simulation.coredns.release;
