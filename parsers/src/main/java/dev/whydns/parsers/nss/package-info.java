/** Parses an nsswitch.conf. */
package dev.whydns.parsers.nss;
