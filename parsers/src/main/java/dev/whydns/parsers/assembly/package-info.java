/** Recognises sources, and assembles them into a snapshot. */
package dev.whydns.parsers.assembly;
