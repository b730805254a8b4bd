/** The syntax that systemd's configuration files share. */
package dev.whydns.parsers.systemd;
