/** Turns Kubernetes objects and kubelet settings into the places of a cluster. */
package dev.whydns.parsers.cluster;
