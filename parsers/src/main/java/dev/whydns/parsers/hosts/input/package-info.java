/** Recognises a hosts file among the inputs. */
package dev.whydns.parsers.hosts.input;
