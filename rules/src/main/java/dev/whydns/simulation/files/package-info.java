/** The resolv.conf and hosts file of each place, whether supplied or generated. */
package dev.whydns.simulation.files;
