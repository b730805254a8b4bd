import org.jspecify.annotations.NullMarked;

/**
 * The entry point {@link dev.whydns.WhyDns}, the diagnoses, the packet tracer and the assertions.
 */
@NullMarked
module dev.whydns.rules {
  requires transitive dev.whydns.parsers;
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires re2j;
  requires static org.assertj.core;

  exports dev.whydns;
  exports dev.whydns.assertions;
  exports dev.whydns.packet;
  exports dev.whydns.render;
  exports dev.whydns.rules.cluster;
  exports dev.whydns.rules.container;
  exports dev.whydns.rules.coredns;
  exports dev.whydns.rules.coredns.release;
  exports dev.whydns.rules.forwarder;
  exports dev.whydns.rules.hosts;
  exports dev.whydns.rules.lookup;
  exports dev.whydns.rules.netfilter;
  exports dev.whydns.rules.nss;
  exports dev.whydns.rules.packet;
  exports dev.whydns.rules.podnet;
  exports dev.whydns.rules.resolv;
  exports dev.whydns.rules.resolved;
  exports dev.whydns.rules.windows;
  exports dev.whydns.view.cluster;
  exports dev.whydns.view.container;
  exports dev.whydns.view.datapath;
  exports dev.whydns.view.kernel;
  exports dev.whydns.view.names;
  exports dev.whydns.view.coredns;
  exports dev.whydns.view.programs;
  exports dev.whydns.view.resolved;
}
