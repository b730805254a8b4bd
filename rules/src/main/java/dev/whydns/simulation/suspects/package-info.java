/** Reasons back from a failure to the ways in which each layer could have caused it. */
package dev.whydns.simulation.suspects;
