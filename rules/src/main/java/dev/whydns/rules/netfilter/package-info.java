/** The rules about firewall files that do not load. What loaded rules do is in rules.packet. */
package dev.whydns.rules.netfilter;
