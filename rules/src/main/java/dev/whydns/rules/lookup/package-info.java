/** Faults that a failed lookup shows by itself: in its name, or in what its server says. */
package dev.whydns.rules.lookup;
