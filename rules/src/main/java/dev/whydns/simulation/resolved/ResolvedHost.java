package dev.whydns.simulation.resolved;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.whydns.machine.Activity;
import dev.whydns.machine.Inode;
import dev.whydns.machine.Memo;
import dev.whydns.machine.Release;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.ResolvedSettings;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.server.UpstreamGroup;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.NameRoute;
import dev.whydns.view.resolved.Resolved;
import dev.whydns.view.server.Forwarding;
import dev.whydns.view.server.PortClaim;
import dev.whydns.view.server.Upstream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The systemd-resolved of one place, as far as the input shows it. */
public final class ResolvedHost implements Resolved, DnsServer {
  private static final Memo<ResolvedHost> HOSTS = new Memo<>();

  private final Place place;
  private final Fact<Version> release;
  private final ResolvedSettings settings;
  private final Optional<Located<ResolvConfMode>> mode;
  private final Supplier<Scopes> scopes;
  private final Supplier<List<DnsScope>> inUse = Suppliers.memoize(this::findScopes);

  public static ResolvedHost at(Place place) {
    return HOSTS.at(place, () -> new ResolvedHost(place));
  }

  private ResolvedHost(Place place) {
    this.place = place;
    release =
        Release.versionOr(
            place, Program.RESOLVED, ResolvedSettings.CURRENT_RELEASE, Assumption.CURRENT_SYSTEMD);
    settings = ResolvedSettings.of(ResolvedConfs.at(place), release.value().orElseThrow());
    mode = modeOf(place);
    // Most nodes of a fleet turn out not to use it.
    scopes =
        Suppliers.memoize(
            () ->
                new Scopes(
                    place, settings, mode.map(Located::value), release.value().orElseThrow()));
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Map<FilePath, ResolvedConf> files() {
    return ResolvedConfs.at(place);
  }

  @Override
  public Place place() {
    return place;
  }

  public Fact<Version> release() {
    return release;
  }

  @Override
  public ResolvedSettings settings() {
    return settings;
  }

  @Override
  public Optional<Located<ResolvConfMode>> mode() {
    return mode;
  }

  @Override
  public Fact<Boolean> running() {
    Fact<Boolean> activity = Activity.of(place, Program.RESOLVED);
    return activity.isUnknown() ? Fact.assumed(true, Assumption.RESOLVED_RUNNING) : activity;
  }

  @Override
  public List<DnsScope> scopes() {
    return inUse.get();
  }

  private List<DnsScope> findScopes() {
    Scope global =
        usesFallback()
            ? scopes.get().global.withServers("the fallback", fallbackServers().orElse(List.of()))
            : scopes.get().global;
    return Stream.<DnsScope>concat(Stream.of(global), scopes.get().links.stream()).toList();
  }

  @Override
  public Optional<List<ServerAddress>> fallbackServers() {
    return place
        .latest(ResolvedStatus.class)
        .flatMap(ResolvedStatus::fallbackServers)
        .or(settings::fallbackServers)
        // The upstream file would list them.
        .or(() -> place.file(ResolvConfMode.UPLINK_FILE).value().map(unused -> List.of()));
  }

  /** The fallback serves only for want of other servers, never because they fail. */
  public boolean usesFallback() {
    return scopes.get().linksKnown.is(true)
        && !scopes.get().global.isUsable()
        && scopes.get().links.stream()
            .allMatch(link -> link.servers().isEmpty() || leavesFallback(link));
  }

  /** A status shows what the daemon does, which outranks a release that is only assumed. */
  private boolean leavesFallback(Scope link) {
    Optional<ResolvedStatus> status = place.latest(ResolvedStatus.class);
    if (link.notDefaultBecause().isEmpty()) {
      return false;
    }
    if (status.isPresent() && !release.isKnown()) {
      return status.get().scopes().stream()
          .anyMatch(it -> it.link().isEmpty() && it.current().isPresent());
    }
    return has(
        link.defaultRoute().isPresent()
            ? Behaviour.FALLBACK_BESIDE_RESTRICTED_LINKS
            : Behaviour.FALLBACK_BESIDE_ROUTE_ONLY_LINKS);
  }

  @Override
  public Optional<Span> strictTls(DnsScope scope) {
    return scopes.get().strictTls(scope);
  }

  @Override
  public Fact<Boolean> linksKnown() {
    return scopes.get().linksKnown;
  }

  @Override
  public boolean isStatusShown() {
    return place().latest(ResolvedStatus.class).isPresent();
  }

  @Override
  public boolean isGlobalShown() {
    return scopes.get().globalShown;
  }

  @Override
  public Optional<Evidence> originOf(Endpoint server) {
    return Optional.ofNullable(scopes.get().origins.get(server));
  }

  @Override
  public Upstream upstream(DnsScope scope, ServerAddress server) {
    Evidence listed =
        new Evidence(server.span(), "systemd-resolved asks this server for " + scope.name());
    Optional<Evidence> origin = originOf(server.endpoint());
    List<Evidence> why =
        Stream.concat(
                origin.stream(),
                Stream.of(listed)
                    .filter(
                        line -> origin.filter(found -> found.span().equals(line.span())).isEmpty()))
            .toList();
    return new Upstream(
        server.endpoint(),
        why,
        scope.isGlobal() && !isGlobalShown()
            ? List.of(Assumption.DEFAULT_RESOLVED_CONF)
            : List.of());
  }

  @Override
  public List<Evidence> emptyServerLists() {
    return EmptyServerLists.of(this);
  }

  @Override
  public NameRoute route(DomainName name, RecordType type) {
    return Route.of(this, name, type, Route.Entry.STUB);
  }

  @Override
  public List<PortClaim> binds() {
    return new StubListeners(this).claims();
  }

  @Override
  public Fact<Boolean> admits(IpAddress client, DomainName name) {
    return new StubListeners(this).admit(client);
  }

  @Override
  public List<Forwarding> forwards() {
    return scopes().stream().filter(DnsScope::isUsable).map(this::forwarding).toList();
  }

  private Forwarding forwarding(DnsScope scope) {
    Set<DomainName> zones =
        new LinkedHashSet<>(Lists.transform(scope.domains(), RoutingDomain::name));
    if (scope.notDefaultBecause().isEmpty()) {
      zones.add(DomainName.ROOT);
    }
    List<Upstream> upstreams = Lists.transform(scope.servers(), server -> upstream(scope, server));
    boolean whole = !scope.isOpenEnded() && linksKnown().is(true);
    return new UpstreamGroup(
        List.copyOf(zones), upstreams, whole ? Optional.empty() : Optional.of(STATUS));
  }

  @Override
  public Reply answer(Request request, Walk walk) {
    return new StubListeners(this).answer(request, walk);
  }

  /** Tells whether it uses a multicast protocol on some link, as far as is shown. */
  boolean speaks(ScopeReport.Protocol protocol) {
    List<Set<ScopeReport.Protocol>> shown =
        place.all(ResolvedStatus.class).stream()
            .flatMap(status -> status.scopes().stream())
            .flatMap(scope -> scope.protocols().stream())
            .toList();
    // Unlike mDNS, LLMNR is on for a link unless it is turned off there.
    return shown.isEmpty()
        ? protocol == ScopeReport.Protocol.LLMNR
            && settings
                .assignment("LLMNR")
                .filter(line -> line.asBoolean().orElse(true))
                .isPresent()
        : shown.stream().anyMatch(set -> set.contains(protocol));
  }

  boolean has(Behaviour behaviour) {
    return behaviour.isIn(release.value().orElseThrow());
  }

  /** It goes by the file's identity. Where no listing shows that, the content has to. */
  private static Optional<Located<ResolvConfMode>> modeOf(Place place) {
    Optional<Inode> inode = Inode.at(place, FilePath.RESOLV_CONF);
    Fact<ResolvConf> file = place.file(FilePath.RESOLV_CONF, ResolvConf.class);
    return inode
        .map(
            found ->
                new Located<>(
                    Inode.chain(place, FilePath.RESOLV_CONF).stream()
                        .flatMap(path -> ResolvConfMode.ofOwnFile(path).stream())
                        .findFirst()
                        .orElse(ResolvConfMode.FOREIGN),
                    found.span()))
        .or(() -> place.latest(ResolvedStatus.class).flatMap(ResolvedStatus::mode))
        .or(
            () ->
                file.evidence().stream()
                    .findFirst()
                    .filter(unused -> file.isAbsent())
                    .map(proof -> new Located<>(ResolvConfMode.MISSING, proof.span())))
        .or(
            () ->
                file.value()
                    .flatMap(
                        conf ->
                            conf.source()
                                .map(
                                    text ->
                                        new Located<>(modeByContent(conf, text), text.whole()))));
  }

  private static ResolvConfMode modeByContent(ResolvConf conf, Source text) {
    if (Located.values(ResolvReader.resolved().read(conf).nameservers())
        .equals(List.of(StubListener.STUB.address()))) {
      return ResolvConfHeader.RESOLVCONF.isIn(text) ? ResolvConfMode.FOREIGN : ResolvConfMode.STUB;
    }
    return ResolvConfHeader.RESOLVED_UPLINK.isIn(text)
        ? ResolvConfMode.UPLINK
        : ResolvConfMode.FOREIGN;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResolvedHost that && place.equals(that.place);
  }

  @Override
  public int hashCode() {
    return place.hashCode();
  }
}
