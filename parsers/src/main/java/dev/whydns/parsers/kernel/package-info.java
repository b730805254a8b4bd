/** Reads what commands and logs show of a kernel's network state. */
package dev.whydns.parsers.kernel;
