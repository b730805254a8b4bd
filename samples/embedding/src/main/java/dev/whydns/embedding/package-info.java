/** A tool that embeds whydns, and three rules that a company might add to it. */
package dev.whydns.embedding;
