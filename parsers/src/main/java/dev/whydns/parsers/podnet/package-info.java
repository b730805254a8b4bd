/** Reads the settings of CNI plugins, kube-proxy and the cluster's address ranges. */
package dev.whydns.parsers.podnet;
