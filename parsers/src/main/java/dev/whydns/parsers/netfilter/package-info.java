/** Parses firewall rules and sets. */
package dev.whydns.parsers.netfilter;
