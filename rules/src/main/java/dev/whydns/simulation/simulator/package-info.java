/** The list of layers, and the simulator that plans lookups and follows them through it. */
package dev.whydns.simulation.simulator;
