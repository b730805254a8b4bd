/** What is observed of a machine, and the snapshots and places that hold it. */
package dev.whydns.machine;
