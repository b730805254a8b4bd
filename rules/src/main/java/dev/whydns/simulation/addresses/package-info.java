/** Which place has which address. */
package dev.whydns.simulation.addresses;
