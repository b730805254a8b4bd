/** What was seen to happen, as opposed to what is configured. */
package dev.whydns.symptom;
