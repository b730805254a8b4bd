/** Prints reports, traces and differences. */
package dev.whydns.render;
