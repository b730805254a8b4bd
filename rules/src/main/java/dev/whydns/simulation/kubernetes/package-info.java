/** What the kubelet writes for a pod, and which pods stand behind a Service. */
package dev.whydns.simulation.kubernetes;
