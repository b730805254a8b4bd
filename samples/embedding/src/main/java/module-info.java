/** A named module, so the compiler lets it use only what whydns exports. */
module dev.whydns.embedding {
  requires dev.whydns.rules;
}
