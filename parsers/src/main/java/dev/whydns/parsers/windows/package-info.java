/** Reads what Windows commands print about DNS. */
package dev.whydns.parsers.windows;
