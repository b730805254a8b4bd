/** What the input shows of Docker's daemon and containers. */
package dev.whydns.docker;
