import org.jspecify.annotations.NullMarked;

/** A parser for each format, and the builder that makes a snapshot of sources. */
@NullMarked
@SuppressWarnings("module") // The loader is built later.
module dev.whydns.parsers {
  requires transitive dev.whydns.core;
  requires com.google.common;
  requires static org.dnsjava; // The jar holds its own copy.
  requires org.snakeyaml.engine.v2;
  requires re2j;

  exports dev.whydns.parsers.assembly;
  exports dev.whydns.parsers.coredns;
  exports dev.whydns.parsers.hosts;
  exports dev.whydns.parsers.netfilter;
  exports dev.whydns.parsers.nftables;
  exports dev.whydns.parsers.nss;
  exports dev.whydns.parsers.resolv;
  exports dev.whydns.parsers.resolved;
  exports dev.whydns.parsers.routing;

  // Shared inside whydns, and not promised.
  exports dev.whydns.parsers.yaml to
      dev.whydns.loader;
}
