/** Rules, what they find, and the report that holds it. */
package dev.whydns.diagnosis;
