/** Reads the network policies of Kubernetes, Cilium and Calico into one model. */
package dev.whydns.parsers.policy;
