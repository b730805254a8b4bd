/** What each built-in rule is about, so that one with nothing to look at need not run. */
package dev.whydns.rules.topic;
