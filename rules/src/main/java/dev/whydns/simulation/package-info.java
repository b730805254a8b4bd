/** A lookup in progress, and the layers and servers that it meets. */
package dev.whydns.simulation;
