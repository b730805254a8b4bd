package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.text.Prose;
import dev.whydns.view.coredns.CoreDns;
import dev.whydns.view.coredns.CoreDnsStep;
import dev.whydns.view.coredns.PluginInterest;
import java.util.List;
import java.util.Optional;

/** The decisions of CoreDNS, as a trace holds them. */
final class CoreDnsSteps {
  private CoreDnsSteps() {}

  record DoesNotStart(CoreDns server) implements CoreDnsStep.DoesNotStart {
    @Override
    public String describe() {
      return "CoreDNS does not start with this configuration";
    }
  }

  record BlockChosen(CoreDns server, ServerBlock block, DomainName zone)
      implements CoreDnsStep.BlockChosen {
    @Override
    public String describe() {
      return "the server block for " + zone.absolute() + " is the closest match";
    }
  }

  record Untaken(CoreDns server, Optional<ServerBlock> block, Question question)
      implements CoreDnsStep.Untaken {
    @Override
    public String describe() {
      return block.isPresent()
          ? "no plugin takes " + question
          : "no server block is for " + question.name().absolute();
    }
  }

  record Replied(Directive plugin, Reply reply) implements CoreDnsStep.Replied {
    @Override
    public String describe() {
      return plugin.name() + " replies";
    }
  }

  record Kept(Directive plugin, DomainName zone, DomainName name, Optional<PluginInterest> later)
      implements CoreDnsStep.Kept {
    @Override
    public boolean isForLaterPlugin() {
      return later.isPresent() && (later.get().holds() || !isOnlyInCluster());
    }

    /** No upstream has the names of the cluster's own objects, or any under .local. */
    private boolean isOnlyInCluster() {
      if (!plugin.name().is("kubernetes") || zone.isRoot() || name.isReverse()) {
        return false;
      }
      return zone.isIn(DomainName.of("local"))
          || name.isIn(DomainName.of("svc").under(zone))
          || name.isIn(DomainName.of("pod").under(zone));
    }

    @Override
    public String describe() {
      return plugin.name() + " has nothing for " + name.absolute() + " and does not fall through";
    }
  }

  record Forwarded(
      Directive plugin,
      DomainName zone,
      DomainName name,
      List<Endpoint> upstreams,
      boolean leadsToClusterDns)
      implements CoreDnsStep.Forwarded {
    @Override
    public String describe() {
      return plugin.name()
          + " sends the query "
          + (upstreams.isEmpty() ? "on" : "to " + Prose.list(upstreams));
    }
  }

  record Rewritten(Directive rule, Question to) implements CoreDnsStep.Rewritten {
    @Override
    public DomainName name() {
      return to.name();
    }

    @Override
    public String describe() {
      return "rewrite changes the question to " + to;
    }
  }

  record NotRestored(CoreDns server, Directive rule, DomainName asked, DomainName answeredAs)
      implements CoreDnsStep.NotRestored {
    @Override
    public String describe() {
      return "records go back under " + answeredAs.absolute() + ", not " + asked.absolute();
    }
  }
}
