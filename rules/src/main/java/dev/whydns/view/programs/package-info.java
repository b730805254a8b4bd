/** The way to the DNS servers of a view, their sockets, and the managers of resolv.conf. */
package dev.whydns.view.programs;
