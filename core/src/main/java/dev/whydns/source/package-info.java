/** Texts, spans of them, and edits to them. */
package dev.whydns.source;
