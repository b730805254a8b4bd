/** Firewall rules as they are written. */
package dev.whydns.netfilter;
