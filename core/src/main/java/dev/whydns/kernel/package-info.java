/** What commands and logs show of a kernel's network state. */
package dev.whydns.kernel;
