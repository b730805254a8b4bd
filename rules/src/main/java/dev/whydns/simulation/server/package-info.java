/** What the models of the DNS servers share: their sockets and their groups of upstreams. */
package dev.whydns.simulation.server;
