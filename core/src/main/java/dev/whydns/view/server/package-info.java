/** The DNS servers in effect: what they bind, whom they admit and where they forward. */
package dev.whydns.view.server;
