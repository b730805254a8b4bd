/** Measures speed and memory. */
package dev.whydns.benchmarks;
