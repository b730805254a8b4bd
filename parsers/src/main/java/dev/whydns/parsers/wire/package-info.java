/** Reads what shows a query's way over the links: devices, tunnels, neighbours and captures. */
package dev.whydns.parsers.wire;
