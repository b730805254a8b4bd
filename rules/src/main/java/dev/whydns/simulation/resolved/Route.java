package dev.whydns.simulation.resolved;

import dev.whydns.machine.AddressTable;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.text.Prose;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.NameRoute;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where systemd-resolved sends a name.
 *
 * @param chosen the scopes that are asked in parallel
 * @param multicast the multicast protocol that is asked too
 * @param refusal why no DNS server is asked, if none is
 */
public record Route(
    Place place,
    DomainName name,
    List<Choice> chosen,
    Optional<ScopeReport.Protocol> multicast,
    Optional<Refusal> refusal)
    implements NameRoute {

  private static final int NO = -2;
  private static final int DEFAULT_ROUTE = -1;
  private static final List<DomainName> LINK_LOCAL =
      Stream.of(
              "254.169.in-addr.arpa",
              "8.e.f.ip6.arpa",
              "9.e.f.ip6.arpa",
              "a.e.f.ip6.arpa",
              "b.e.f.ip6.arpa")
          .map(DomainName::of)
          .toList();

  /**
   * A scope that is asked, the domain that draws the name there, and the names that it tries in
   * turn.
   */
  public record Choice(DnsScope scope, Optional<RoutingDomain> domain, List<DomainName> names) {}

  /** Why a name goes to no DNS server. */
  public enum Refusal {
    NO_SERVER("no server takes it"),
    DOT_LOCAL(".local is kept for multicast DNS"),
    SINGLE_LABEL("it has no dot"),
    LINK_LOCAL("the address is link-local");

    private final String reason;

    Refusal(String reason) {
      this.reason = reason;
    }
  }

  /** How a query reaches it. */
  public enum Entry {
    STUB,
    PROXY,
    NSS
  }

  /** Every scope scores the name, and all with the best score are asked. */
  public static Route of(ResolvedHost host, DomainName name, RecordType type, Entry entry) {
    boolean dotless = name.labelCount() == 1 && !name.equals(LOCAL);
    Optional<ScopeReport.Protocol> multicast =
        Optional.of(dotless ? ScopeReport.Protocol.LLMNR : ScopeReport.Protocol.MDNS)
            .filter(
                protocol ->
                    entry != Entry.PROXY
                        && (dotless ? type.isAddress() : name.isIn(LOCAL))
                        && host.speaks(protocol));
    int multicastScore =
        multicast.isEmpty() ? NO : host.has(Behaviour.LONGEST_DOMAIN_WINS) ? 1 : DEFAULT_ROUTE;
    List<DnsScope> scopes = host.scopes();
    int best =
        Math.max(
            multicastScore,
            scopes.stream().mapToInt(scope -> score(host, scope, name)).max().orElse(NO));
    List<Choice> chosen =
        scopes.stream()
            .filter(scope -> best != NO && score(host, scope, name) == best)
            .map(
                scope ->
                    new Choice(scope, match(scope, name), names(host, scope, name, type, entry)))
            .filter(choice -> !choice.names().isEmpty())
            .toList();
    Optional<Refusal> refusal =
        Optional.of(refusal(host, name, type)).filter(unused -> chosen.isEmpty());
    return new Route(
        host.place(), name, chosen, multicast.filter(unused -> multicastScore == best), refusal);
  }

  @Override
  public List<DnsScope> scopes() {
    return chosen.stream().map(Choice::scope).toList();
  }

  @Override
  public List<RoutingDomain> domains() {
    return chosen.stream().flatMap(choice -> choice.domain().stream()).toList();
  }

  @Override
  public List<DomainName> sentNames() {
    return chosen.stream().flatMap(choice -> choice.names().stream()).toList();
  }

  @Override
  public boolean lacksServer() {
    return isRefused(Refusal.NO_SERVER);
  }

  @Override
  public boolean isKeptForMulticast() {
    return isRefused(Refusal.DOT_LOCAL);
  }

  @Override
  public boolean isRefusedAsDotless() {
    return isRefused(Refusal.SINGLE_LABEL);
  }

  public boolean isRefused(Refusal why) {
    return refusal.equals(Optional.of(why));
  }

  @Override
  public String describe() {
    String also =
        multicast
            .map(protocol -> protocol == ScopeReport.Protocol.LLMNR ? "LLMNR" : "multicast DNS")
            .orElse("");
    return refusal
        .map(
            why ->
                "sends "
                    + name
                    + " to no DNS server"
                    + (also.isEmpty() ? "" : ", only to " + also)
                    + ", because "
                    + why.reason)
        .orElseGet(
            () ->
                "routes "
                    + name
                    + " to "
                    + Prose.list(scopes())
                    + (also.isEmpty() ? "" : ", and to " + also));
  }

  @Override
  public List<Evidence> evidence() {
    return chosen.stream()
        .flatMap(
            choice ->
                choice
                    .domain()
                    .map(
                        domain ->
                            new Evidence(
                                domain.span(),
                                "this draws "
                                    + (domain.name().isRoot()
                                        ? "every name that no longer domain claims"
                                        : "names under " + domain.name())
                                    + " to "
                                    + choice.scope().name()))
                    .stream())
        .toList();
  }

  private static int score(ResolvedHost host, DnsScope scope, DomainName name) {
    if (!scope.isUsable()) {
      return NO;
    }
    if (name.labelCount() == 1
        && ((host.has(Behaviour.SEARCH_DOMAIN_CLAIMS_DOTLESS) && !scope.searchDomains().isEmpty())
            || (host.has(Behaviour.UNICAST_CLAIMS_DOTLESS)
                && host.settings().resolvesUnicastSingleLabel()))) {
      return 1;
    }
    Optional<RoutingDomain> match = match(scope, name);
    if (match.isPresent()) {
      return host.has(Behaviour.LONGEST_DOMAIN_WINS) ? match.get().name().labelCount() : 0;
    }
    if (name.isIn(LOCAL) || LINK_LOCAL.stream().anyMatch(name::isIn)) {
      return NO;
    }
    if (host.has(Behaviour.REVERSE_BY_SUBNET) && isOnLink(host.place(), scope, name)) {
      return 0;
    }
    return scope.notDefaultBecause().isEmpty() ? DEFAULT_ROUTE : NO;
  }

  private static Optional<RoutingDomain> match(DnsScope scope, DomainName name) {
    return scope.domains().stream()
        .filter(domain -> name.isIn(domain.name()))
        .max(Comparator.comparingInt(domain -> domain.name().labelCount()));
  }

  private static boolean isOnLink(Place place, DnsScope scope, DomainName name) {
    return name.reversedAddress()
        .filter(
            address ->
                AddressTable.of(place).stream()
                    .anyMatch(
                        entry ->
                            entry.device().map(Scope::linkName).equals(Optional.of(scope.name()))
                                && entry.network().contains(address)))
        .isPresent();
  }

  /** Only nss-resolve gets search domains, and only for a name without a dot. */
  private static List<DomainName> names(
      ResolvedHost host, DnsScope scope, DomainName name, RecordType type, Entry entry) {
    if (name.labelCount() > 1 || !type.isAddress()) {
      return List.of(name);
    }
    boolean bare = host.settings().resolvesUnicastSingleLabel() && !name.isRoot();
    boolean isOwnDomain =
        bare && scope.domains().stream().anyMatch(domain -> domain.name().equals(name));
    if (entry == Entry.NSS && !isOwnDomain && !scope.searchDomains().isEmpty()) {
      return scope.searchDomains().stream().map(domain -> name.under(domain.name())).toList();
    }
    return bare ? List.of(name) : List.of();
  }

  private static Refusal refusal(ResolvedHost host, DomainName name, RecordType type) {
    if (name.labelCount() == 1
        && type.isAddress()
        && !host.settings().resolvesUnicastSingleLabel()) {
      return Refusal.SINGLE_LABEL;
    }
    if (LINK_LOCAL.stream().anyMatch(name::isIn)) {
      return Refusal.LINK_LOCAL;
    }
    return name.isIn(LOCAL) ? Refusal.DOT_LOCAL : Refusal.NO_SERVER;
  }
}
