/** Reads a machine's routing for the packet tracer. */
package dev.whydns.parsers.routing;
