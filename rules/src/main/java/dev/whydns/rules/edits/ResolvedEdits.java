package dev.whydns.rules.edits;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.resolved.Assignment;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.ResolvedSettings;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.view.server.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Edits of systemd-resolved's own configuration. */
public final class ResolvedEdits {
  private static final String SECTION = "[Resolve]";
  private static final Set<String> LISTS = Set.of("DNS", "Domains");

  private ResolvedEdits() {}

  /**
   * Applies settings such as {@code DNS=192.0.2.1}. A list is added to, and any other value
   * replaced. What is not set yet goes at the end of resolved.conf, or else of the last drop-in
   * under /etc.
   */
  public static List<Edit> set(Place place, String... settings) {
    ResolvedSettings now = ResolvedHost.at(place).settings();
    Map<FilePath, ResolvedConf> files = ResolvedHost.files(place);
    List<Source> own =
        files.entrySet().stream()
            .filter(
                file ->
                    file.getKey().toString().startsWith("/etc/")
                        && place.file(file.getKey()).isKnown())
            .map(file -> file.getValue().source())
            .toList();
    List<Edit> edits = new ArrayList<>();
    List<String> added = new ArrayList<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      Optional<Assignment> line = now.assignment(parts[0]);
      if (line.filter(found -> own.contains(found.span().source())).isPresent()) {
        Span value = line.get().value().span();
        boolean adds = LISTS.contains(parts[0]) && value.length() > 0;
        edits.add(adds ? Edit.insertAfter(value, " " + parts[1]) : Edit.replace(value, parts[1]));
      } else {
        added.add(setting);
      }
    }
    if (added.isEmpty()) {
      return edits;
    }
    if (own.isEmpty()) {
      return List.of();
    }
    Source file = place.file(ResolvedHost.MAIN_FILE).value().orElse(own.get(own.size() - 1));
    edits.add(
        Edit.append(file, (endsInSection(file) ? "" : SECTION + "\n") + String.join("\n", added)));
    return edits;
  }

  /**
   * Adds a routing domain beside the setting that gives resolved a server, globally or for a link.
   */
  public static List<Edit> route(Place place, Endpoint server, DomainName domain) {
    ResolvedHost host = ResolvedHost.at(place);
    if (host.settings().servers().stream().anyMatch(own -> own.endpoint().equals(server))) {
      return set(place, "Domains=~" + domain);
    }
    // Domains= adds up in a .network file.
    return LinkProfiles.of(place).stream()
        .filter(profile -> profile.format() == LinkProfile.Format.NETWORKD)
        .flatMap(profile -> profile.servers().stream())
        .filter(own -> own.endpoint().equals(server))
        .limit(1)
        .map(own -> Edit.addLinesAfter(own.span(), "Domains=~" + domain))
        .toList();
  }

  /**
   * Replaces a server where a file sets it: in resolved.conf, in a link's profile, or for dnsmasq.
   */
  public static List<Edit> replaceServer(Place place, Upstream server, IpAddress other) {
    String address = server.endpoint().address().toString();
    Stream<Evidence> origin = ResolvedHost.at(place).originOf(server.endpoint()).stream();
    return Stream.concat(origin, server.why().stream())
        .map(Evidence::span)
        .filter(span -> span.text().contains(address) && Words.isInFile(span, place))
        .limit(1)
        .map(span -> span.part(span.text().indexOf(address), span.length()))
        .map(span -> Edit.replace(span, other.toString()))
        .toList();
  }

  private static boolean endsInSection(Source file) {
    return file.lines().stream()
        .map(line -> line.trim().text())
        .filter(line -> line.startsWith("["))
        .reduce((earlier, later) -> later)
        .equals(Optional.of(SECTION));
  }
}
