/** The places in the making, and what a family of inputs implements to fill them. */
package dev.whydns.parsers.draft;
