/** nftables rulesets, whose conditions and actions have the same types as those of iptables. */
package dev.whydns.nftables;
