/** The command line. */
package dev.whydns.cli;
