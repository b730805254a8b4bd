/** A resolv.conf as it is written, and as each program reads it. */
package dev.whydns.resolv;
