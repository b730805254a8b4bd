/** Recognises firewall rules among the inputs. */
package dev.whydns.parsers.netfilter.input;
