/** Kubernetes objects and kubelet settings, as they are written. */
package dev.whydns.kubernetes;
