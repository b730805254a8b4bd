import org.jspecify.annotations.NullMarked;

/** Sources and spans, the immutable model, traces and diagnoses. */
@NullMarked
@SuppressWarnings("module") // The modules that are named below are built later.
module dev.whydns.core {
  requires transitive org.jspecify;
  requires com.google.common;

  exports dev.whydns.cluster;
  exports dev.whydns.coredns;
  exports dev.whydns.coredns.log;
  exports dev.whydns.diagnosis;
  exports dev.whydns.hosts;
  exports dev.whydns.net;
  exports dev.whydns.netfilter;
  exports dev.whydns.nftables;
  exports dev.whydns.nss;
  exports dev.whydns.resolv;
  exports dev.whydns.resolved;
  exports dev.whydns.routing;
  exports dev.whydns.snapshot;
  exports dev.whydns.source;
  exports dev.whydns.symptom;
  exports dev.whydns.trace;
  exports dev.whydns.view;
  exports dev.whydns.view.server;
  exports dev.whydns.view.step;
  exports dev.whydns.windows;

  // Shared inside whydns, and not promised.
  exports dev.whydns.clue to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.coredns.instance to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.dnsmasq to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.docker to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.engine to
      dev.whydns.rules;
  exports dev.whydns.forwarder to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.kernel to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.kubernetes to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.machine to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.netconfig to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.netfilter.state to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.podnet to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.resolved.state to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.suppression to
      dev.whydns.parsers;
  exports dev.whydns.template to
      dev.whydns.parsers,
      dev.whydns.rules;
  exports dev.whydns.text to
      dev.whydns.parsers,
      dev.whydns.rules,
      dev.whydns.loader;
  exports dev.whydns.view.model to
      dev.whydns.rules;
  exports dev.whydns.zone to
      dev.whydns.parsers,
      dev.whydns.rules;
}
