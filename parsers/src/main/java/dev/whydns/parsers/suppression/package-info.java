/** Finds the comments that silence findings. */
package dev.whydns.parsers.suppression;
