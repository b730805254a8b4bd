/** An nsswitch.conf as it is written, and as each release of glibc reads it. */
package dev.whydns.nss;
