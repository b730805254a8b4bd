/** The small programs between a lookup and DNS: nscd, WSL, VPN clients and nginx. */
package dev.whydns.parsers.intermediary;
