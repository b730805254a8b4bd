/** Parses a resolved.conf. */
package dev.whydns.parsers.resolved;
