/** The language server. */
package dev.whydns.lsp;
