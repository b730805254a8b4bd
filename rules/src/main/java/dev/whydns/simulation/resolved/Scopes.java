package dev.whydns.simulation.resolved;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netconfig.DnsPriorities;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.ResolvedSettings;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.Resolved;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out the scopes of systemd-resolved. What the daemon says outranks the files that it wrote,
 * and those outrank its configuration.
 */
final class Scopes {
  final Scope global;
  final List<Scope> links = new ArrayList<>();

  /** Whether the links are known: for certain, by an assumption, or not at all. */
  final Fact<Boolean> linksKnown;

  /** Whether anything shows the global settings, so that they are more than the defaults. */
  final boolean globalShown;

  /** The servers as people wrote them, with what each line does. */
  final Map<Endpoint, Evidence> origins = new LinkedHashMap<>();

  private final Map<String, Located<Boolean>> configuredTls = new HashMap<>();
  private final Place place;
  private final ResolvedSettings settings;

  Scopes(Place place, ResolvedSettings settings, Optional<ResolvConfMode> mode, Version release) {
    this.place = place;
    this.settings = settings;
    Optional<ResolvedStatus> status = place.latest(ResolvedStatus.class);
    List<ScopeReport> reports = status.map(ResolvedStatus::scopes).orElse(List.of());
    Optional<ScopeReport> globalReport =
        reports.stream().filter(report -> report.link().isEmpty()).findFirst();
    Scope configured = configuredGlobal(mode);
    List<LinkProfile> profiles =
        DnsPriorities.inResolved(LinkProfiles.of(place)).stream()
            .filter(
                it ->
                    it.format() != LinkProfile.Format.DELEGATE || Behaviour.DELEGATES.isIn(release))
            .toList();
    for (LinkProfile profile : profiles) {
      profile
          .strictTls()
          .ifPresent(line -> configuredTls.putIfAbsent(Scope.linkName(profile.device()), line));
      profile
          .servers()
          .forEach(
              server ->
                  origins.putIfAbsent(
                      server.endpoint(),
                      new Evidence(
                          server.span(),
                          Scope.linkName(profile.device())
                              + " gives systemd-resolved this server")));
    }
    Optional<ResolverSettings> uplink =
        ownFile(ResolvConfMode.UPLINK_FILE, mode.equals(Optional.of(ResolvConfMode.UPLINK)))
            .filter(file -> !file.nameserversUnknown());
    boolean allLinks = status.filter(ResolvedStatus::allLinks).isPresent();
    global =
        globalReport
            .map(report -> reported(report, configured))
            .orElseGet(() -> within(configured, uplink));
    reports.stream()
        .filter(report -> report.link().isPresent())
        .forEach(
            report ->
                links.add(reported(report, unseen(Scope.linkName(report.link().orElseThrow())))));
    if (!allLinks) {
      merged(profiles).stream()
          .filter(scope -> links.stream().noneMatch(link -> link.name().equals(scope.name())))
          .toList()
          .forEach(scope -> links.add(within(scope, uplink)));
      addUnexplained(uplink, mode);
    }
    boolean closed = links.stream().noneMatch(link -> link.isOpenEnded() && !link.isDown());
    boolean domainsShown =
        reports.stream()
            .allMatch(
                report ->
                    report.domains().isPresent()
                        || report.servers().equals(Optional.of(List.of())));
    boolean linksConfigured =
        profiles.stream().anyMatch(it -> it.format() != LinkProfile.Format.DELEGATE);
    if (closed && allLinks && domainsShown) {
      linksKnown = Fact.known(true, Origin.observed());
    } else if (closed
        && (allLinks || uplink.isPresent() || (linksConfigured && reports.isEmpty()))) {
      linksKnown = Fact.assumed(true, Assumption.ALL_LINKS_SHOWN);
    } else {
      linksKnown = Fact.unknown(Resolved.STATUS);
    }
    globalShown =
        globalReport.flatMap(ScopeReport::servers).isPresent()
            || uplink.isPresent()
            || !settings.readsResolvConf()
            || !place.file(Resolved.MAIN_FILE).isUnknown();
  }

  /** Returns what confines a scope to TLS: the line that somebody wrote, or else the status. */
  Optional<Span> strictTls(DnsScope scope) {
    Optional<Located<Boolean>> configured =
        Optional.ofNullable(configuredTls.get(scope.name()))
            .or(
                () ->
                    settings
                        .assignment("DNSOverTLS")
                        .map(line -> new Located<>(line.asBoolean().orElse(false), line.span())));
    String name = scope.isGlobal() ? Scope.GLOBAL : scope.name();
    Optional<Located<Boolean>> shown =
        place.latest(ResolvedStatus.class).stream()
            .flatMap(status -> status.scopes().stream())
            .filter(report -> Scope.nameOf(report).equals(name))
            .flatMap(report -> report.strictTls().stream())
            .findFirst();
    return shown
        .or(() -> configured)
        .filter(Located::value)
        .map(strict -> configured.filter(Located::value).orElse(strict).span());
  }

  private Scope configuredGlobal(Optional<ResolvConfMode> mode) {
    List<ServerAddress> servers = new ArrayList<>(settings.servers());
    List<RoutingDomain> domains = new ArrayList<>(settings.domains());
    boolean openEnded =
        settings.hasUnknownValues()
            || settings.files().stream()
                .anyMatch(file -> !file.source().wouldShow("DNS=192.0.2.1"));
    String note = "systemd-resolved asks this server";
    if (settings.readsResolvConf() && mode.map(ResolvConfMode.FOREIGN::equals).orElse(true)) {
      Optional<ResolverSettings> file = read(FilePath.RESOLV_CONF);
      file.ifPresent(
          read -> {
            servers.addAll(serversOf(read));
            domains.addAll(domainsOf(read));
          });
      openEnded |= file.map(ResolverSettings::nameserversUnknown).orElse(true);
      note = "with no DNS= of its own, systemd-resolved takes this server";
    }
    servers.removeIf(server -> isOwn(server.endpoint()));
    for (ServerAddress server : servers) {
      origins.putIfAbsent(server.endpoint(), new Evidence(server.span(), note));
    }
    return new Scope(Scope.GLOBAL, true, servers, domains, Optional.empty(), openEnded, false);
  }

  private Scope reported(ScopeReport report, Scope otherwise) {
    List<ServerAddress> servers =
        new ArrayList<>(
            report
                .servers()
                .orElseGet(
                    () ->
                        otherwise.isGlobal()
                            ? otherwise.servers()
                            : report.current().stream().toList()));
    servers.removeIf(server -> isOwn(server.endpoint()));
    // It sticks to the server that answered last.
    Collections.rotate(
        servers,
        -Math.max(
            0,
            report
                .current()
                .map(
                    current ->
                        servers.stream()
                            .map(ServerAddress::endpoint)
                            .toList()
                            .indexOf(current.endpoint()))
                .orElse(0)));
    return new Scope(
        otherwise.name(),
        otherwise.isGlobal(),
        servers,
        report.domains().orElse(otherwise.domains()),
        report.defaultRoute(),
        report.servers().isEmpty() && otherwise.isOpenEnded(),
        report.protocols().filter(set -> !set.contains(ScopeReport.Protocol.DNS)).isPresent());
  }

  /** One interface may be described several times, as by netplan and the file that it generates. */
  private List<Scope> merged(List<LinkProfile> profiles) {
    List<Scope> scopes = new ArrayList<>();
    profiles.stream()
        .collect(groupingBy(LinkProfile::device, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (device, all) -> {
              Map<Endpoint, ServerAddress> servers = new LinkedHashMap<>();
              Map<DomainName, RoutingDomain> domains = new LinkedHashMap<>();
              for (LinkProfile profile : all) {
                profile.servers().stream()
                    .filter(server -> !isOwn(server.endpoint()))
                    .forEach(server -> servers.putIfAbsent(server.endpoint(), server));
                profile.domains().forEach(domain -> domains.putIfAbsent(domain.name(), domain));
              }
              scopes.add(
                  new Scope(
                      Scope.linkName(device),
                      false,
                      List.copyOf(servers.values()),
                      List.copyOf(domains.values()),
                      all.stream().flatMap(profile -> profile.defaultRoute().stream()).findFirst(),
                      all.stream().anyMatch(LinkProfile::isOpenEnded)
                          && all.stream()
                              .noneMatch(profile -> profile.is(LinkProfile.Trait.OBSERVED)),
                      false));
            });
    return scopes;
  }

  /** The upstream file lists every server on port 53 of every default route. */
  private static Scope within(Scope scope, Optional<ResolverSettings> uplink) {
    if (uplink.isEmpty() || scope.notDefaultBecause().isPresent()) {
      return scope;
    }
    List<IpAddress> listed = Located.values(uplink.get().nameservers());
    List<ServerAddress> kept =
        scope.servers().stream()
            .filter(
                server ->
                    server.endpoint().port() != Endpoint.DNS_PORT
                        || listed.contains(server.endpoint().address()))
            .toList();
    return new Scope(
        scope.name(),
        scope.isGlobal(),
        kept,
        scope.domains(),
        scope.defaultRoute(),
        false,
        scope.isDown());
  }

  /** What the generated files list beyond the known scopes must belong to some link. */
  private void addUnexplained(Optional<ResolverSettings> uplink, Optional<ResolvConfMode> mode) {
    List<Scope> known = Stream.concat(Stream.of(global), links.stream()).toList();
    Set<Endpoint> knownServers =
        known.stream().flatMap(scope -> scope.endpoints().stream()).collect(toSet());
    Set<DomainName> knownDomains =
        known.stream()
            .flatMap(scope -> scope.domains().stream())
            .map(RoutingDomain::name)
            .collect(toSet());
    List<ServerAddress> servers =
        uplink.stream()
            .flatMap(file -> serversOf(file).stream())
            .filter(
                server -> !knownServers.contains(server.endpoint()) && !isOwn(server.endpoint()))
            .toList();
    List<RoutingDomain> domains =
        uplink
            .or(
                () ->
                    ownFile(
                        ResolvConfMode.STUB_FILE, mode.equals(Optional.of(ResolvConfMode.STUB))))
            .stream()
            .flatMap(file -> domainsOf(file).stream())
            .filter(domain -> !knownDomains.contains(domain.name()))
            .toList();
    if (!servers.isEmpty() || !domains.isEmpty()) {
      links.add(
          new Scope(
              Scope.linkName(""),
              false,
              servers,
              domains,
              Optional.empty(),
              servers.isEmpty(),
              false));
    }
  }

  private Optional<ResolverSettings> ownFile(FilePath path, boolean isResolvConf) {
    return read(path).or(() -> read(FilePath.RESOLV_CONF).filter(unused -> isResolvConf));
  }

  private Optional<ResolverSettings> read(FilePath path) {
    return place.file(path, ResolvConf.class).value().map(ResolvReader.resolved()::read);
  }

  private boolean isOwn(Endpoint server) {
    return server.address().isUnspecified()
        || server.address().equals(StubListener.STUB.address())
        || server.address().equals(StubListener.PROXY.address())
        || settings.listeners().stream().anyMatch(listener -> listener.endpoint().equals(server));
  }

  private static Scope unseen(String name) {
    return new Scope(name, false, List.of(), List.of(), Optional.empty(), true, false);
  }

  private static List<ServerAddress> serversOf(ResolverSettings file) {
    return file.nameserverWords().stream()
        .flatMap(word -> ServerAddress.parse(word).stream())
        .toList();
  }

  private static List<RoutingDomain> domainsOf(ResolverSettings file) {
    return file.search().stream()
        .flatMap(
            domain ->
                RoutingDomain.parse(new Word(domain.value().toString(), domain.span())).stream())
        .toList();
  }
}
