/** Follows queries through the routes and firewalls of each kernel that the input shows. */
package dev.whydns.simulation.datapath;
