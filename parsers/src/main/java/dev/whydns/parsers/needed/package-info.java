/** Finds the hosts that a workload's variables, commands and configuration files connect to. */
package dev.whydns.parsers.needed;
