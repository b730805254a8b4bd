/** Breaks real machines, and requires whydns to name the cause. */
package dev.whydns.conformance.drills;
