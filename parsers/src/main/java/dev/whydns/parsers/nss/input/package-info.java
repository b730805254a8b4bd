/** Recognises an nsswitch.conf among the inputs. */
package dev.whydns.parsers.nss.input;
