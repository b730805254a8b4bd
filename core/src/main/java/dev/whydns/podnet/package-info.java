/** The settings of CNI plugins and kube-proxy, as they are written. */
package dev.whydns.podnet;
