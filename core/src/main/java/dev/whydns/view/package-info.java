/** What is in effect at each place, between the snapshot as written and the rules. */
package dev.whydns.view;
