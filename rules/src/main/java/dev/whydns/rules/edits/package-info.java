/** The edits that fixes make, by file format. */
package dev.whydns.rules.edits;
