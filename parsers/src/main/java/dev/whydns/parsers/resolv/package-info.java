/** Parses a resolv.conf. */
package dev.whydns.parsers.resolv;
