/** Helpers that build sentences and keep users' text safe to print. */
package dev.whydns.text;
