/** The list of built-in rules, whose families are the packages below. */
package dev.whydns.rules;
