/** The rules about resolv.conf. */
package dev.whydns.rules.resolv;
