/** A machine's routing tables, and the rules that choose among them. */
package dev.whydns.routing;
