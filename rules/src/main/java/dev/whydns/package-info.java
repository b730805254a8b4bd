/** The entry point, which reads sources, checks them and explains lookups. */
package dev.whydns;
