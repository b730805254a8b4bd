/** The files that Docker writes for a container, and its embedded DNS server. */
package dev.whydns.simulation.docker;
