/** Parses a shell command line. */
package dev.whydns.parsers.shell;
