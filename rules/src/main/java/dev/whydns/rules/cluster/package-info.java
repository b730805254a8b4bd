/** Rules about the kubelet, the cluster's DNS service and NetworkPolicies. */
package dev.whydns.rules.cluster;
