/** What a running systemd-resolved reports of itself. */
package dev.whydns.resolved.state;
