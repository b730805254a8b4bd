/** How NetworkPolicies let a pod's query through or stop it. */
package dev.whydns.simulation.policy;
