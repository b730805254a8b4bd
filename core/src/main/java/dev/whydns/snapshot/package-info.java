/** Places and facts: what is known, assumed or unknown at one moment. */
package dev.whydns.snapshot;
