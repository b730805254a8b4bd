package dev.whydns.simulation.resolved;

import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Finds the lines that could have given systemd-resolved a server, for one that has none. */
final class EmptyServerLists {
  private EmptyServerLists() {}

  static List<Evidence> of(ResolvedHost host) {
    Place place = host.place();
    List<Evidence> lines = new ArrayList<>();
    BiConsumer<String, String> setting =
        (key, note) ->
            host.settings()
                .assignment(key)
                .ifPresent(line -> lines.add(new Evidence(line.span(), note)));
    setting.accept("DNS", "this gives no usable server");
    setting.accept("FallbackDNS", "this replaces the built-in fallback servers");
    if (host.isIn(ResolvConfMode.FOREIGN)) {
      setting.accept("Domains", "with this line, it no longer takes servers from /etc/resolv.conf");
    }
    LinkProfiles.of(place).stream()
        .filter(profile -> profile.servers().isEmpty())
        .limit(2)
        .forEach(
            profile ->
                lines.add(new Evidence(profile.span(), "no DNS server is set for this link")));
    place.all(ResolvedStatus.class).stream()
        .flatMap(status -> status.scopes().stream())
        .filter(scope -> scope.servers().equals(Optional.of(List.of())))
        .limit(3)
        .forEach(scope -> lines.add(new Evidence(scope.span(), "no DNS server is listed here")));
    Optional<Span> uplink =
        place.file(ResolvConfMode.UPLINK_FILE).value().map(file -> file.whole().trim().wholeLine());
    uplink.ifPresent(span -> lines.add(new Evidence(span, "its upstream file lists no server")));
    return lines;
  }
}
