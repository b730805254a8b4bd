/** Compares two snapshots, and tries fixes by applying them in memory. */
package dev.whydns.change;
