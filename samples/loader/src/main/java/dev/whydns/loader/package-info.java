/** Reads files, folders and archives from disk into sources. */
package dev.whydns.loader;
