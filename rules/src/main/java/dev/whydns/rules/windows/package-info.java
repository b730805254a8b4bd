/** Rules about the resolver of Windows pods. */
package dev.whydns.rules.windows;
