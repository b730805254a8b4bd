/** The packet tracer: it follows a query through one kernel's routes and firewall rules. */
package dev.whydns.packet;
