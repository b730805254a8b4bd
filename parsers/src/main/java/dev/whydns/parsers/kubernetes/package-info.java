/** Parses Kubernetes manifests. */
package dev.whydns.parsers.kubernetes;
