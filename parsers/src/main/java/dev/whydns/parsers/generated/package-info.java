/** Recognises the files that some program writes. */
package dev.whydns.parsers.generated;
