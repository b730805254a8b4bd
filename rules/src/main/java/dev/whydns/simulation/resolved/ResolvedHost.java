package dev.whydns.simulation.resolved;

import dev.whydns.machine.Activity;
import dev.whydns.machine.FileState;
import dev.whydns.machine.Inode;
import dev.whydns.machine.Memo;
import dev.whydns.machine.Release;
import dev.whydns.net.Endpoint;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.ResolvedSettings;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import dev.whydns.view.server.Upstream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The systemd-resolved of one place, as far as the input shows it. */
public final class ResolvedHost {
  private static final Memo<ResolvedHost> HOSTS = new Memo<>();
  public static final Need STATUS = new Need("resolvectl status");
  public static final FilePath MAIN_FILE = FilePath.of("/etc/systemd/resolved.conf");
  private static final FilePath NULL_DEVICE = FilePath.of("/dev/null");

  private final Place place;
  private final Fact<Version> release;
  private final ResolvedSettings settings;
  private final Optional<Located<ResolvConfMode>> mode;
  private final Scopes scopes;

  public static ResolvedHost at(Place place) {
    return HOSTS.at(place, () -> new ResolvedHost(place));
  }

  private ResolvedHost(Place place) {
    this.place = place;
    release =
        Release.versionOr(
            place, Program.RESOLVED, ResolvedSettings.CURRENT_RELEASE, Assumption.CURRENT_SYSTEMD);
    settings = ResolvedSettings.of(files(place), release.value().orElseThrow());
    mode = modeOf(place);
    scopes = new Scopes(place, settings, mode.map(Located::value));
  }

  /** Returns the configuration files by path. A link to /dev/null is an empty one. */
  public static Map<FilePath, ResolvedConf> files(Place place) {
    Map<FilePath, ResolvedConf> files = new TreeMap<>();
    for (FileState.Present file : place.all(FileState.Present.class)) {
      if (file.parsed().orElse(null) instanceof ResolvedConf conf) {
        files.put(file.path(), conf);
      }
    }
    for (Inode link : place.all(Inode.class)) {
      if (link.target().equals(Optional.of(NULL_DEVICE))
          && link.path().toString().contains("/resolved.conf")) {
        files.put(
            link.path(),
            new ResolvedConf(link.span().source(), List.of(), List.of(), Optional.empty(), false));
      }
    }
    return files;
  }

  public Place place() {
    return place;
  }

  public Fact<Version> release() {
    return release;
  }

  public ResolvedSettings settings() {
    return settings;
  }

  /** Returns what /etc/resolv.conf is to it, and the text that shows so. */
  public Optional<Located<ResolvConfMode>> mode() {
    return mode;
  }

  public boolean isIn(ResolvConfMode wanted) {
    return mode.filter(known -> known.value() == wanted).isPresent();
  }

  /** Tells whether it runs, which is assumed unless the input says. */
  public Fact<Boolean> running() {
    Fact<Boolean> activity = Activity.of(place, Program.RESOLVED);
    return activity.isUnknown() ? Fact.assumed(true, Assumption.RESOLVED_RUNNING) : activity;
  }

  /** Returns the global scope, with the fallback servers if they are in use, and then the links. */
  public List<Scope> scopes() {
    Scope global =
        usesFallback()
            ? scopes.global.withServers("the fallback", fallbackServers().orElse(List.of()))
            : scopes.global;
    return Stream.concat(Stream.of(global), scopes.links.stream()).toList();
  }

  /** Returns the fallback servers, unless they are those of the build and not shown. */
  public Optional<List<ServerAddress>> fallbackServers() {
    return place
        .latest(ResolvedStatus.class)
        .flatMap(ResolvedStatus::fallbackServers)
        .or(settings::fallbackServers)
        // The upstream file would list them.
        .or(() -> place.file(ResolvConfMode.UPLINK_FILE).value().map(unused -> List.of()));
  }

  /** The fallback serves only while no server at all is configured, never because servers fail. */
  public boolean usesFallback() {
    return scopes.linksKnown.is(true)
        && !scopes.global.isUsable()
        && scopes.links.stream().allMatch(link -> link.servers().isEmpty());
  }

  public Fact<Boolean> linksKnown() {
    return scopes.linksKnown;
  }

  /** Tells whether the input shows its global settings, or the files that hold them. */
  public boolean isGlobalShown() {
    return scopes.globalShown;
  }

  /** Returns the line on which somebody configured a server. */
  public Optional<Evidence> originOf(Endpoint server) {
    return Optional.ofNullable(scopes.origins.get(server));
  }

  /** Returns a server of a scope as it is asked, with the line that configured it first. */
  public Upstream upstream(Scope scope, ServerAddress server) {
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
        scope.global() && !isGlobalShown() ? List.of(Assumption.DEFAULT_RESOLVED_CONF) : List.of());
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
      return text.text().contains("resolvconf(8)") ? ResolvConfMode.FOREIGN : ResolvConfMode.STUB;
    }
    return text.text().contains("all known uplink DNS servers")
        ? ResolvConfMode.UPLINK
        : ResolvConfMode.FOREIGN;
  }
}
