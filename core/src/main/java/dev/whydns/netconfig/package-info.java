/** The DNS settings of the programs that manage a machine's links. */
package dev.whydns.netconfig;
