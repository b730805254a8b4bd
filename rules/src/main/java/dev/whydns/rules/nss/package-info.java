/** The rules about the hosts line of nsswitch.conf. */
package dev.whydns.rules.nss;
