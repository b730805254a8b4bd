package dev.whydns.view.coredns;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Version;
import dev.whydns.trace.Lookup;
import dev.whydns.view.server.Server;
import java.util.List;
import java.util.Optional;

/** A CoreDNS process, or a NodeLocal DNSCache. */
public interface CoreDns extends Server {
  /** The command that shows a cluster's Corefile. */
  Need COREFILE = new Need("kubectl -n kube-system get configmap coredns -o yaml");

  Corefile corefile();

  /** Returns the release, which is assumed to be the current one unless the input shows it. */
  Fact<Version> version();

  /** Returns the value of {@link #version}. */
  Version release();

  boolean isNodeLocalCache();

  /** Tells whether only the imports of a managed Corefile were supplied, and not that file. */
  boolean isOnlyCustom();

  /** Returns the lines of one plugin, from every block. */
  default List<Directive> directives(String plugin) {
    return corefile().blocks().stream()
        .flatMap(block -> block.directives(plugin).stream())
        .toList();
  }

  /** Tells whether another server is this one, or runs with the same Corefile. */
  default boolean isReplicaOf(Server other) {
    return other instanceof CoreDns that && that.corefile().source().equals(corefile().source());
  }

  @Override
  List<? extends ForwardLine> forwards();

  /** Returns the lines that its plugins refuse, by the tables of releases or by its log. */
  List<StartUpFault> faults();

  /** Returns the zones that are served twice on one address. */
  List<? extends ZoneClash> clashes();

  /** Returns the plugins that would take a question, whatever comes before them. */
  List<PluginInterest> interests(DomainName name, RecordType type);

  /**
   * Returns lookups, put to this server from its own place, that exercise each block and plugin.
   */
  List<Lookup> probes();

  /**
   * Returns a lookup that puts a name to this server, on a port that serves the name if any does.
   */
  Optional<Lookup> probe(DomainName name);

  /** Returns what it logged. A log that was pasted alone counts for each server that it fits. */
  <T extends LogEntry> List<T> logged(Class<T> type);
}
