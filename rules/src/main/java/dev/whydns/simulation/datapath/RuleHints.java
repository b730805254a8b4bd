package dev.whydns.simulation.datapath;

import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Backend;
import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.PortRange;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.Table;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a node's rules give away about its bridges, pods and services. */
public final class RuleHints {
  static final String SERVICES_CHAIN = "KUBE-SERVICES";
  private static final int UDP = 17;
  private static final Pattern DNS_PORT = Pattern.compile("[ :,](?:53|domain)\\b");
  private static final List<String> IPVS_CHAINS =
      List.of("KUBE-NODE-PORT", "KUBE-LOAD-BALANCER", "KUBE-IPVS-FILTER", "KUBE-ROUTER-SERVICES");
  private static final Pattern CLUSTER_DNS =
      Pattern.compile(
          "(?:kube-system/(?:kube-dns|coredns|rke2-coredns-rke2-coredns)|openshift-dns/dns-default):.*");

  private final List<Ruleset> rulesets;
  private final List<Located<IpAddress>> dnsServices = new ArrayList<>();
  private final List<Cidr> podRanges = new ArrayList<>();

  RuleHints(List<Ruleset> rulesets) {
    this.rulesets = rulesets;
    Stream.of(TableKind.NAT, TableKind.FILTER)
        .flatMap(kind -> rules(kind, SERVICES_CHAIN))
        // Reading a rule is dear, and there is one for each service.
        .filter(rule -> DNS_PORT.matcher(rule.span().text()).find())
        .forEach(this::readService);
  }

  private void readService(FirewallRule rule) {
    List<Match> matches = Located.values(rule.matches());
    boolean dns =
        matches.contains(new Match.Protocol(UDP))
            && namesDnsPort(matches)
            && all(matches, Match.Comment.class)
                .allMatch(comment -> CLUSTER_DNS.matcher(comment.text()).matches());
    if (dns) {
      ranges(matches, Match.Side.DESTINATION)
          .forEach(range -> dnsServices.add(new Located<>(range.network(), rule.span())));
      // kube-proxy masquerades what comes from outside the pod range.
      Stream.concat(
              Stream.of(rule), jumpOf(rule).stream().flatMap(chain -> rules(TableKind.NAT, chain)))
          .flatMap(each -> ranges(negated(Located.values(each.matches())), Match.Side.SOURCE))
          .forEach(podRanges::add);
    }
  }

  /** Returns the addresses for which kube-proxy has rules of the cluster's DNS service. */
  public List<Located<IpAddress>> dnsServices() {
    return List.copyOf(dnsServices);
  }

  List<Cidr> podRanges() {
    return List.copyOf(podRanges);
  }

  boolean showIpvs() {
    return IPVS_CHAINS.stream().anyMatch(this::haveChain);
  }

  boolean haveChain(String name) {
    return rulesets.stream()
        .flatMap(ruleset -> ruleset.tables().stream())
        .anyMatch(table -> table.chain(name).isPresent());
  }

  /** Tells whether every nat rule of a family is shown. */
  public boolean showNat(IpFamily family) {
    boolean hidden =
        rulesets.stream().anyMatch(ruleset -> ruleset.legacyWarning().isPresent())
            && rulesets.stream()
                .noneMatch(ruleset -> ruleset.backend().equals(Optional.of(Backend.LEGACY)));
    return !hidden
        && rulesets.stream()
            .filter(ruleset -> ruleset.family().orElse(family) == family)
            .flatMap(ruleset -> ruleset.table(TableKind.NAT).stream())
            .anyMatch(
                nat ->
                    Stream.of(Hook.PREROUTING, Hook.POSTROUTING)
                        .allMatch(
                            hook ->
                                nat.chain(hook.name())
                                    .map(Chain::showsAllRules)
                                    .orElse(nat.showsAllChains())));
  }

  /** Returns the addresses that a node-local cache exempts from connection tracking. */
  Stream<IpAddress> untrackedServers() {
    return rules(TableKind.RAW, Hook.PREROUTING.name())
        .filter(
            rule ->
                rule.target()
                    .filter(target -> target.value() instanceof Target.NoTrack)
                    .isPresent())
        .map(rule -> Located.values(rule.matches()))
        .filter(RuleHints::namesDnsPort)
        .flatMap(matches -> ranges(matches, Match.Side.DESTINATION))
        .filter(range -> range.equals(Sender.only(range.network())))
        .map(Cidr::network);
  }

  /** Docker and libvirt name a bridge together with its range. */
  Stream<Bridge> bridges() {
    return Stream.of(
            rules(TableKind.NAT, Hook.POSTROUTING.name()),
            rules(TableKind.FILTER, Hook.FORWARD.name()),
            rules(TableKind.FILTER, "LIBVIRT_FWO"))
        .flatMap(rules -> rules)
        .flatMap(
            rule -> {
              List<Match> matches = Located.values(rule.matches());
              Stream<Match.Interface> links =
                  Stream.concat(
                      all(negated(matches), Match.Interface.class)
                          .filter(
                              link -> link.direction() == Match.Direction.OUT && masquerades(rule)),
                      all(matches, Match.Interface.class)
                          .filter(
                              link ->
                                  link.direction() == Match.Direction.IN
                                      && link.pattern().startsWith("virbr")));
              return links
                  .map(Match.Interface::pattern)
                  .filter(Bridge::isNamedLikeOne)
                  .flatMap(
                      name ->
                          ranges(matches, Match.Side.SOURCE)
                              .map(range -> new Bridge(name, range, Optional.of(rule.span()))));
            });
  }

  /** Returns the ranges that the filter table's rules single out as destinations. */
  public Stream<Cidr> destinations() {
    return rulesets.stream()
        .flatMap(ruleset -> ruleset.table(TableKind.FILTER).stream())
        .flatMap(table -> table.chains().stream())
        .flatMap(chain -> chain.rules().stream())
        .flatMap(rule -> ranges(Located.values(rule.matches()), Match.Side.DESTINATION))
        .distinct();
  }

  /** Returns where to look for a masquerade rule that misses a source: one for other sources. */
  List<Evidence> masqueradeOfOthers(Cidr source) {
    Stream<Evidence> others =
        chains(TableKind.NAT, name -> !name.startsWith("KUBE-S"))
            .flatMap(chain -> chain.rules().stream())
            .filter(RuleHints::masquerades)
            .flatMap(
                rule ->
                    ranges(Located.values(rule.matches()), Match.Side.SOURCE)
                        .filter(
                            range ->
                                !range.equals(Bridge.DOCKER_DEFAULT.range())
                                    || range.overlaps(source))
                        .map(
                            range ->
                                new Evidence(
                                    rule.span(),
                                    range.overlaps(source)
                                        ? "the query does not meet this rule"
                                        : "this masquerades only " + range)));
    Stream<Evidence> hook =
        chains(TableKind.NAT, Hook.POSTROUTING.name()::equals)
            .map(chain -> new Evidence(chain.span(), "no rule here masquerades the query"));
    return Stream.concat(others.limit(1), hook.limit(1)).toList();
  }

  /** Returns the place where a rule for a service address is missing. */
  List<Evidence> serviceChain() {
    return Stream.of(SERVICES_CHAIN, Hook.PREROUTING.name())
        .flatMap(name -> chains(TableKind.NAT, name::equals))
        .limit(1)
        .map(
            chain ->
                new Evidence(
                    chain.span(), "nothing in or under " + chain.name() + " translates the query"))
        .toList();
  }

  /** Finds the rule on a line, and the name of its chain. */
  public Optional<Map.Entry<String, FirewallRule>> ruleAt(TableKind kind, Span line) {
    return chains(kind, name -> true)
        .flatMap(
            chain ->
                chain.rules().stream()
                    .filter(rule -> rule.span().equals(line))
                    .map(rule -> Map.entry(chain.name(), rule)))
        .findFirst();
  }

  public static boolean namesDnsPort(List<Match> matches) {
    return all(matches, Match.Ports.class)
        .anyMatch(ports -> ports.ranges().contains(PortRange.of(Endpoint.DNS_PORT)));
  }

  private Stream<Chain> chains(TableKind kind, Predicate<String> named) {
    return tables(kind)
        .flatMap(table -> table.chains().stream())
        .filter(chain -> named.test(chain.name()));
  }

  private Stream<FirewallRule> rules(TableKind kind, String name) {
    return tables(kind)
        .flatMap(table -> table.chain(name).stream())
        .flatMap(chain -> chain.rules().stream());
  }

  private Stream<Table> tables(TableKind kind) {
    return rulesets.stream().flatMap(ruleset -> ruleset.table(kind).stream());
  }

  private static Optional<String> jumpOf(FirewallRule rule) {
    return rule.target()
        .map(Located::value)
        .filter(Target.Jump.class::isInstance)
        .map(jump -> ((Target.Jump) jump).chain());
  }

  private static boolean masquerades(FirewallRule rule) {
    return rule.target().filter(target -> target.value() instanceof Target.Masquerade).isPresent();
  }

  private static List<Match> negated(List<Match> matches) {
    return all(matches, Match.Not.class).map(Match.Not::match).toList();
  }

  private static Stream<Cidr> ranges(List<Match> matches, Match.Side side) {
    return all(matches, Match.Address.class)
        .filter(address -> address.side() == side && !address.mask().isUnspecified())
        .flatMap(
            address ->
                IntStream.rangeClosed(1, address.mask().bitLength())
                    .filter(length -> address.mask().netmask(length).equals(address.mask()))
                    .mapToObj(length -> new Cidr(address.network(), length)));
  }

  private static <T extends Match> Stream<T> all(List<Match> matches, Class<T> type) {
    return matches.stream().filter(type::isInstance).map(type::cast);
  }
}
