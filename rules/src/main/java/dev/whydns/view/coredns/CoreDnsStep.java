package dev.whydns.view.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.trace.Decision;
import dev.whydns.view.step.ServerReply;
import java.util.List;
import java.util.Optional;

/** What CoreDNS decides on the way of a query. */
public interface CoreDnsStep extends Decision {
  /** The process exits on its configuration. */
  interface DoesNotStart extends CoreDnsStep {
    CoreDns server();
  }

  /** A server block takes the query. */
  interface BlockChosen extends CoreDnsStep {
    CoreDns server();

    ServerBlock block();

    DomainName zone();
  }

  /** No block, or no plugin of the block, takes the query. */
  interface Untaken extends CoreDnsStep {
    CoreDns server();

    Optional<ServerBlock> block();
  }

  /** A plugin replies from what it knows itself. */
  interface Replied extends CoreDnsStep {
    Directive plugin();

    ServerReply reply();
  }

  /** A plugin keeps a name that it does not hold, because it has no {@code fallthrough} for it. */
  interface Kept extends CoreDnsStep {
    Directive plugin();

    DomainName zone();

    DomainName name();

    /** Returns the plugin that would take the name otherwise. */
    Optional<PluginInterest> later();

    /** Tells whether {@link #later} could find the name. No upstream has a cluster's own names. */
    boolean isForLaterPlugin();
  }

  /** A plugin sends the query on. */
  interface Forwarded extends CoreDnsStep {
    Directive plugin();

    DomainName zone();

    DomainName name();

    /** Returns the servers that are known. */
    List<Endpoint> upstreams();

    /** Tells whether one of the servers is the cluster's DNS service. */
    boolean leadsToClusterDns();
  }

  /** The question is changed. */
  interface Rewritten extends CoreDnsStep {
    Directive rule();

    /** Returns the name that is asked for from here on. */
    DomainName name();
  }

  /** The records for a rewritten question go back under another name than was asked. */
  interface NotRestored extends CoreDnsStep {
    CoreDns server();

    Directive rule();

    DomainName asked();

    DomainName answeredAs();
  }
}
