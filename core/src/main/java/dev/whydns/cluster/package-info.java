/** The values and trace steps of a Kubernetes cluster that the view hands to rules. */
package dev.whydns.cluster;
