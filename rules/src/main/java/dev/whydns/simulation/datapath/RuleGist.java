package dev.whydns.simulation.datapath;

import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.PortRange;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftRule;
import dev.whydns.nftables.NftStatement;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a firewall rule tests and does, whatever its syntax. */
record RuleGist(Span span, List<Match> matches, List<Target> targets) {
  static RuleGist of(FirewallRule rule) {
    return new RuleGist(
        rule.span(),
        Located.values(rule.matches()),
        Located.values(rule.target().stream().toList()));
  }

  /** Each element of a set or a map counts as if the rule named it. */
  static RuleGist of(NftRule rule) {
    List<Match> matches = new ArrayList<>();
    rule.matches().forEach(match -> addParts(match, matches));
    for (NftStatement statement : Located.values(rule.statements())) {
      if (statement instanceof NftStatement.MapLookup map) {
        map.cases().forEach(each -> addParts(each.key(), matches));
      }
    }
    return new RuleGist(rule.span(), matches, rule.targets());
  }

  private static void addParts(Match match, List<Match> parts) {
    if (match instanceof Match.AnyOf set) {
      set.choices().forEach(choice -> addParts(choice, parts));
    } else if (match instanceof Match.AllOf concatenation) {
      concatenation.parts().forEach(part -> addParts(part, parts));
    } else {
      parts.add(match);
    }
  }

  boolean does(Class<? extends Target> type) {
    return targets.stream().anyMatch(type::isInstance);
  }

  boolean namesDnsPort() {
    return all(Match.Ports.class)
        .anyMatch(ports -> ports.ranges().contains(PortRange.of(Endpoint.DNS_PORT)));
  }

  /** Returns the rule with only what it tests a packet not to be. */
  RuleGist negated() {
    return new RuleGist(span, all(Match.Not.class).map(Match.Not::match).toList(), targets);
  }

  Stream<String> links(Match.Direction direction) {
    return all(Match.Interface.class)
        .filter(link -> link.direction() == direction)
        .map(Match.Interface::pattern);
  }

  /** Returns the ranges that it names for one end. A mask that is no prefix gives none. */
  List<Cidr> ranges(Match.Side side) {
    List<Cidr> ranges = new ArrayList<>();
    for (Match.Address address : all(Match.Address.class).toList()) {
      IpAddress mask = address.mask();
      for (int length = 1; address.side() == side && length <= mask.bitLength(); length++) {
        if (mask.netmask(length).equals(mask)) {
          ranges.add(new Cidr(address.network(), length));
        }
      }
    }
    return ranges;
  }

  <T extends Match> Stream<T> all(Class<T> type) {
    return matches.stream().filter(type::isInstance).map(type::cast);
  }
}
