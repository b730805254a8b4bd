package dev.whydns.simulation.coredns;

import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;

/** The plugins of a server block, in the order in which they run. */
record PluginChain(Setting setting, List<Plugin> plugins, BlockAddresses binding) {
  static final Need RENDERED = new Need("the rendered Corefile");

  private static final int LONGEST = 500;

  static PluginChain of(Setting setting) {
    return new PluginChain(setting, PluginOrder.plugins(setting), BlockAddresses.of(setting));
  }

  /** Spares hashing a whole Corefile. */
  @Override
  public int hashCode() {
    return block().span().start();
  }

  ServerBlock block() {
    return setting.block();
  }

  Zones zones() {
    return setting.zones(List.of());
  }

  /** Returns the length of the block's longest zone that holds a name, or -1 if none does. */
  int fit(DomainName name) {
    return zones().match(name).map(DomainName::labelCount).orElse(-1);
  }

  /** Tells whether this block lets a client ask for a name's address. */
  Fact<Boolean> admits(IpAddress client, DomainName name) {
    if (!block().directives("view").isEmpty()) {
      return Fact.unknown(new Need("a query from " + client + ", since a view chooses the block"));
    }
    return block().gaps().isEmpty()
        ? new AclPlugin(block().directives("acl"), setting).admits(client, name)
        : Fact.unknown(RENDERED);
  }

  Reply serve(Question question, ServedQuery exchange) {
    if (plugins.size() > LONGEST) {
      return exchange
          .walk()
          .undecided(setting.place(), "the block has more than " + LONGEST + " plugins");
    }
    if (!block().gaps().isEmpty()) {
      exchange.walk().assume(Assumption.COREDNS_IMPORTS);
    }
    return new PluginCall(exchange, this, -1).next(question);
  }

  /** Replies to a query that every plugin has passed on. */
  Reply end(Question question, ServedQuery exchange) {
    if (!block().gaps().isEmpty()) {
      return unsupplied(block().gaps().get(0), exchange);
    }
    exchange
        .walk()
        .note(
            setting.place(),
            new CoreDnsSteps.Untaken(exchange.server(), Optional.of(block()), question),
            new Evidence(
                block().keys().get(0).word().span(), "no plugin of this block takes the query"));
    return PluginCall.own(
        PluginOrder.handlesQueries(block()) ? Reply.Kind.SERVFAIL : Reply.Kind.REFUSED);
  }

  static Reply unsupplied(Word gap, ServedQuery exchange) {
    Need need =
        exchange.server().instance().corefile().wantedFiles().stream()
            .findFirst()
            .map(
                path -> new Need("cat " + Printable.shellWord(path.toString()).replace("*", "'*'")))
            .orElse(RENDERED);
    return exchange
        .walk()
        .undecided(
            exchange.server().place(),
            Prose.quote(gap) + " may take the query",
            need,
            new Evidence(gap.span(), "this was not supplied"));
  }
}
