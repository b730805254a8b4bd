/** The signs by which a template or a redacted paste stands for a value that it hides. */
package dev.whydns.template;
