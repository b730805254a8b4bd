/** Helpers for formats that are read line by line. */
package dev.whydns.parsers.lines;
