/** What Windows programs show of their resolver and their lookups. */
package dev.whydns.windows;
