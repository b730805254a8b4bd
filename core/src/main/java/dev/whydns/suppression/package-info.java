/** The comments by which a user silences a finding. */
package dev.whydns.suppression;
