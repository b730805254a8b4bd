/** Addresses, ranges, endpoints and domain names. */
package dev.whydns.net;
