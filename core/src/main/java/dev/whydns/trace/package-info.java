/** A lookup, and the steps that it takes. */
package dev.whydns.trace;
