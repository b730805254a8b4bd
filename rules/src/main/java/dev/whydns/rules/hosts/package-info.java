/** The rules about the hosts file. */
package dev.whydns.rules.hosts;
