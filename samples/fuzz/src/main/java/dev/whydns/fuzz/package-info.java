/** The fuzzer's targets. */
package dev.whydns.fuzz;
