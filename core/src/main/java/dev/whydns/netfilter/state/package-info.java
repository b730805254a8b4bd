/** The firewall rules and sets that the input shows at a place, in the kernel or on disk. */
package dev.whydns.netfilter.state;
