/** Turns the output of lookups and the messages of failing programs into symptoms. */
package dev.whydns.parsers.symptom;
