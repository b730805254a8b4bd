/** The rules about queries and replies that a kernel loses: routes, firewalls, NAT and links. */
package dev.whydns.rules.packet;
