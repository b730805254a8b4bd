/** AssertJ assertions on reports, traces and rules. */
package dev.whydns.assertions;
