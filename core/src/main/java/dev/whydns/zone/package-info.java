/** DNS records and zone files. */
package dev.whydns.zone;
