/** The names that the input shows to exist, to be compared with those that fail. */
package dev.whydns.view.names;
