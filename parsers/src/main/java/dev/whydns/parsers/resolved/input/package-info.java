/** Recognises the files of systemd-resolved, and reads what resolvectl prints. */
package dev.whydns.parsers.resolved.input;
