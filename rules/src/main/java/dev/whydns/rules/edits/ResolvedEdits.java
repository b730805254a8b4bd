package dev.whydns.rules.edits;

import com.google.common.collect.Lists;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.resolved.Assignment;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.view.View;
import dev.whydns.view.programs.Servers;
import dev.whydns.view.resolved.DnsScope;
import dev.whydns.view.resolved.Resolved;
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
  public static List<Edit> set(Resolved resolved, String... settings) {
    List<Source> own = editableFiles(resolved);
    if (own.isEmpty()) {
      return List.of();
    }
    List<Edit> edits = new ArrayList<>();
    List<String> added = new ArrayList<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      Optional<Assignment> line = resolved.settings().assignment(parts[0]);
      if (line.isPresent() && own.contains(line.get().span().source())) {
        Span value = line.get().value().span();
        boolean adds = LISTS.contains(parts[0]) && value.length() > 0;
        edits.add(adds ? Edit.insertAfter(value, " " + parts[1]) : Edit.replace(value, parts[1]));
      } else {
        added.add(setting);
      }
    }
    if (!added.isEmpty()) {
      Source file =
          resolved.place().file(Resolved.MAIN_FILE).value().orElse(own.get(own.size() - 1));
      edits.add(
          Edit.append(
              file, (endsInSection(file) ? "" : SECTION + "\n") + String.join("\n", added)));
    }
    return edits;
  }

  private static List<Source> editableFiles(Resolved resolved) {
    List<Source> own = new ArrayList<>();
    for (Map.Entry<FilePath, ResolvedConf> file : resolved.files().entrySet()) {
      FilePath path = file.getKey();
      if (path.toString().startsWith("/etc/") && resolved.place().file(path).isKnown()) {
        own.add(file.getValue().source());
      }
    }
    return own;
  }

  /** Adds a routing domain beside the setting that gives a scope its first server. */
  public static List<Edit> route(Resolved resolved, DnsScope scope, DomainName domain) {
    Endpoint server = scope.endpoints().get(0);
    if (resolved.settings().servers().stream().anyMatch(own -> own.endpoint().equals(server))) {
      return set(resolved, "Domains=~" + domain);
    }
    // Domains= adds up in a .network file.
    return LinkProfiles.of(resolved.place()).stream()
        .filter(profile -> profile.format() == LinkProfile.Format.NETWORKD)
        .flatMap(profile -> profile.servers().stream())
        .filter(own -> own.endpoint().equals(server))
        .limit(1)
        .map(own -> Edit.addLinesAfter(own.span(), "Domains=~" + domain))
        .toList();
  }

  /** Returns the interface of a link as an argument of resolvectl, if its very name is known. */
  public static Optional<String> device(DnsScope scope) {
    return Optional.of(scope.name())
        .filter(name -> name.matches("link \\w[\\w.-]*"))
        .map(name -> name.substring("link ".length()));
  }

  /** Replaces a server where a file sets it: in resolved.conf, a link's profile, or for dnsmasq. */
  public static List<Edit> replaceServer(View view, Place place, Upstream server, IpAddress other) {
    String address = server.endpoint().address().toString();
    Optional<Evidence> origin =
        Servers.of(view).resolved(place).flatMap(resolved -> resolved.originOf(server.endpoint()));
    return Stream.concat(origin.stream(), server.why().stream())
        .map(Evidence::span)
        .filter(span -> span.text().contains(address) && Words.isInFile(span, place))
        .limit(1)
        .map(span -> span.part(span.text().indexOf(address), span.length()))
        .map(span -> Edit.replace(span, other.toString()))
        .toList();
  }

  private static boolean endsInSection(Source file) {
    for (Span line : Lists.reverse(file.lines())) {
      if (line.trim().text().startsWith("[")) {
        return line.trim().text().equals(SECTION);
      }
    }
    return false;
  }
}
