/** Reads kubectl's commands and their output. */
package dev.whydns.parsers.kubectl;
