/** Reads Docker's configuration and what its commands print. */
package dev.whydns.parsers.docker;
