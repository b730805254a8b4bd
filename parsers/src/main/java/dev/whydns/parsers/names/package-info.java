/** The names that firewall and routing rules use for numbers. */
package dev.whydns.parsers.names;
