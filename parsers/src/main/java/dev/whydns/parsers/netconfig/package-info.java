/** Reads the configuration of the programs that manage a machine's links. */
package dev.whydns.parsers.netconfig;
