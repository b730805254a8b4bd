/** The model of the programs that write /etc/resolv.conf. */
package dev.whydns.simulation.managers;
