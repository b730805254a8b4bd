/** The files that the kubelet writes for pods, and where a Service leads a query. */
package dev.whydns.simulation.kubernetes;
