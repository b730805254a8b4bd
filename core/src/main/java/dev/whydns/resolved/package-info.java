/** The configuration of systemd-resolved, as it is written and as it takes effect. */
package dev.whydns.resolved;
