/** Splits a pasted terminal session into commands and their output. */
package dev.whydns.parsers.transcript;
