/** The model of systemd-resolved: its scopes, its routing, its listeners and its files. */
package dev.whydns.simulation.resolved;
