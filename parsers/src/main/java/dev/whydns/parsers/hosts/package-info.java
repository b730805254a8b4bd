/** Parses a hosts file. */
package dev.whydns.parsers.hosts;
