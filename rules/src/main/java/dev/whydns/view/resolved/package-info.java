/** What systemd-resolved does with a name, and which manager writes resolv.conf. */
package dev.whydns.view.resolved;
