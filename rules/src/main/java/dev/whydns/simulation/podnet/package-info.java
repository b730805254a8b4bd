/** The networks that pods, containers and machines are attached to. */
package dev.whydns.simulation.podnet;
