/** Rules about systemd-resolved, shared ports, and the managers that write resolv.conf. */
package dev.whydns.rules.resolved;
