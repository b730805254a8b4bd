/** Plays a transcript's commands in order, each at the place where it ran. */
package dev.whydns.parsers.session;
