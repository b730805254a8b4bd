package dev.whydns.change;

import dev.whydns.forwarder.Forwarder;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.machine.Activity;
import dev.whydns.machine.FailedUnit;
import dev.whydns.machine.FileState;
import dev.whydns.machine.Inode;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.StubListener;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.simulation.resolved.Scope;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.symptom.Symptom;
import dev.whydns.view.resolved.DnsScope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Drops what running programs derived from a configuration that has since been edited. The model
 * then generates it afresh.
 */
final class StaleState {
  /** A part of a place's state: one program's sockets, one link's report, one generated file. */
  private record Part(String place, Object what) {}

  private enum Derived {
    RESOLVED_FILES,
    KUBELET_PROCESS
  }

  private final Set<Part> stale = new HashSet<>();

  private StaleState() {}

  static StaleState between(Snapshot before, Snapshot after) {
    StaleState state = new StaleState();
    for (Snapshots.Pair pair : Snapshots.pairs(before, after)) {
      Map<Part, Object> old = configured(pair.before());
      Map<Part, Object> now = configured(pair.after());
      Stream.concat(old.keySet().stream(), now.keySet().stream())
          .filter(part -> !Objects.equals(old.get(part), now.get(part)))
          .forEach(state.stale::add);
    }
    return state;
  }

  Snapshot dropFrom(Snapshot snapshot) {
    return stale.isEmpty() ? snapshot : Snapshots.revised(snapshot, this::revise);
  }

  /** Returns what each part would be if it followed from the configuration alone. */
  private static Map<Part, Object> configured(Snapshot snapshot) {
    Snapshot bare =
        Snapshots.without(
            snapshot,
            (place, seen) ->
                seen instanceof Symptom
                    || seen instanceof ResolvedStatus
                    || isKubeletProcess(seen)
                    || (seen instanceof FileState.Present file
                        && (isPodFile(place, file) || isResolvedFile(place, file))));
    Map<Part, Object> parts = new HashMap<>();
    for (Place place : bare.places()) {
      Function<Object, Part> part = what -> new Part(place.name(), what);
      if (place.kind() != Place.Kind.NODE) {
        // Only a file that was shown can be out of date, and a cluster has many pods.
        if (!snapshot.place(place.name()).orElseThrow().file(FilePath.RESOLV_CONF).isUnknown()) {
          parts.put(
              part.apply(FilePath.RESOLV_CONF), EffectiveFiles.resolvConf(bare, place).toString());
        }
        continue;
      }
      ResolvedHost resolved = ResolvedHost.at(place);
      List<Endpoint> listeners =
          resolved.settings().listeners().stream().map(StubListener::endpoint).toList();
      resolved.scopes().forEach(scope -> parts.put(part.apply(scope.name()), settingsOf(scope)));
      parts.put(
          part.apply(Derived.RESOLVED_FILES),
          List.of(listeners, resolved.scopes().stream().map(StaleState::settingsOf).toList()));
      parts.put(part.apply(Program.RESOLVED), listeners);
      parts.put(
          part.apply(Program.DNSMASQ),
          place.all(Forwarder.class).stream().map(StaleState::socketsOf).toList());
      parts.put(
          part.apply(Derived.KUBELET_PROCESS),
          place.all(KubeletSettings.class).stream()
              .filter(settings -> settings.layer().compareTo(KubeletSettings.Layer.FLAGS) >= 0)
              .map(
                  flags ->
                      List.of(flags.clusterDns(), flags.clusterDomain(), flags.resolvConf())
                          .toString())
              .toList());
    }
    return parts;
  }

  private static Object settingsOf(DnsScope scope) {
    return List.of(
        scope.endpoints(), scope.domains().toString(), scope.defaultRoute().map(Located::value));
  }

  private Optional<Observation> revise(Place place, Observation seen) {
    if (seen instanceof ResolvedStatus status) {
      List<ScopeReport> current =
          status.scopes().stream().filter(report -> !isStale(place, Scope.nameOf(report))).toList();
      boolean allLinks =
          status.allLinks()
              && status.scopes().stream()
                  .allMatch(report -> report.link().isEmpty() || current.contains(report));
      return Optional.of(
          new ResolvedStatus(
              current, allLinks, status.fallbackServers(), status.mode(), status.span()));
    }
    if (seen instanceof SocketTable table
        && (isStale(place, Program.RESOLVED) || isStale(place, Program.DNSMASQ))) {
      List<SocketTable.Listener> current =
          table.listeners().stream()
              .filter(socket -> socket.program().filter(owner -> isStale(place, owner)).isEmpty())
              .toList();
      return Optional.of(new SocketTable(current, Set.of(), table.span()));
    }
    return isStale(place, seen) ? Optional.empty() : Optional.of(seen);
  }

  private boolean isStale(Place place, Observation seen) {
    if (seen instanceof FileState.Present file) {
      return isPodFile(place, file)
          ? isStale(place, file.path())
          : isResolvedFile(place, file) && isStale(place, Derived.RESOLVED_FILES);
    }
    // A server that could not bind gets another try once either rival has changed.
    boolean rebinds = isStale(place, Program.RESOLVED) || isStale(place, Program.DNSMASQ);
    if (seen instanceof Activity activity) {
      return rebinds
          && place.all(FailedUnit.class).stream()
              .anyMatch(unit -> unit.program() == activity.program());
    }
    return (seen instanceof FailedUnit && rebinds)
        || (isKubeletProcess(seen) && isStale(place, Derived.KUBELET_PROCESS));
  }

  private boolean isStale(Place place, Object what) {
    return stale.contains(new Part(place.name(), what));
  }

  private static boolean isKubeletProcess(Observation seen) {
    return seen instanceof KubeletSettings settings
        && settings.layer() == KubeletSettings.Layer.PROCESS;
  }

  private static boolean isPodFile(Place place, FileState file) {
    return place.kind() != Place.Kind.NODE && file.path().equals(FilePath.RESOLV_CONF);
  }

  private static boolean isResolvedFile(Place place, FileState file) {
    return ResolvConfMode.ofOwnFile(Inode.resolve(place, file.path())).isPresent();
  }

  private static List<String> socketsOf(Forwarder server) {
    return server.sockets().stream()
        .map(socket -> socket.address() + " " + socket.port() + " " + socket.served().span().text())
        .toList();
  }
}
