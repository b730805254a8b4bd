/** Parses a zone file. */
package dev.whydns.parsers.zone;
