/** The resolver libraries and tools, each with its own way to search and fail over. */
package dev.whydns.simulation.client;
