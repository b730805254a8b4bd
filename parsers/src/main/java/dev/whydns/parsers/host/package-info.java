/** Reads what common commands show of a machine. */
package dev.whydns.parsers.host;
