/** The cluster as a whole: which pods are alike, and the layer that carries their queries. */
package dev.whydns.simulation.cluster;
