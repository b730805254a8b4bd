/** Recognises a resolv.conf among the inputs. */
package dev.whydns.parsers.resolv.input;
