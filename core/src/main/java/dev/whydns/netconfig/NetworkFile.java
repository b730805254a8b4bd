package dev.whydns.netconfig;

import static java.util.stream.Collectors.joining;

import dev.whydns.resolved.Assignment;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Word;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A .network file of systemd-networkd, or one of its drop-ins. */
public record NetworkFile(FilePath path, List<Assignment> assignments, boolean incomplete) {
  private static final List<String> ROOTS = List.of("/etc/", "/run/", "/usr/local/", "/");
  private static final List<String> LEASE_SECTIONS = List.of("DHCP", "DHCPv4");

  public NetworkFile {
    assignments = List.copyOf(assignments);
  }

  /**
   * Of files with one name, that in /etc counts. Of those that match alike, the first by name does.
   */
  static List<LinkProfile> profiles(Place place) {
    Map<String, Map<String, NetworkFile>> units = new TreeMap<>();
    place.all(NetworkFile.class).stream()
        .sorted(Comparator.comparingInt(NetworkFile::rank).thenComparing(NetworkFile::path))
        .forEachOrdered(
            file ->
                units
                    .computeIfAbsent(file.unit(), unused -> new TreeMap<>())
                    .putIfAbsent(file.dropInName(), file));
    Map<String, LinkProfile> byDevice = new LinkedHashMap<>();
    for (Map<String, NetworkFile> unit : units.values()) {
      List<Assignment> lines =
          unit.values().stream().flatMap(file -> file.assignments.stream()).toList();
      if (!lines.isEmpty()) {
        LinkProfile profile =
            profile(
                lines,
                !unit.containsKey("") || unit.values().stream().anyMatch(NetworkFile::incomplete));
        byDevice.putIfAbsent(profile.device(), profile);
      }
    }
    return List.copyOf(byDevice.values());
  }

  private static LinkProfile profile(List<Assignment> lines, boolean incomplete) {
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.NETWORKD);
    profile.addUnit(lines, "Network", "DNSDefaultRoute");
    boolean leaseIgnored =
        LEASE_SECTIONS.stream().anyMatch(section -> isSet(lines, section, "UseDNS", false));
    profile.dhcp(
        last(lines, "Network", "DHCP")
            .filter(line -> !leaseIgnored && line.asBoolean().orElse(!line.value().is("none")))
            .map(Assignment::span));
    profile.dhcp(
        last(lines, "Network", "IPv6AcceptRA")
            .filter(
                line ->
                    line.asBoolean().orElse(false)
                        && !isSet(lines, "IPv6AcceptRA", "UseDNS", false))
            .map(Assignment::span));
    profile.mark(LinkProfile.Trait.DORMANT, isSet(lines, "Link", "Unmanaged", true));
    profile.mark(LinkProfile.Trait.INCOMPLETE, incomplete);
    List<Assignment> match = lines.stream().filter(line -> line.isIn("Match")).toList();
    Word described =
        new Word(
            match.isEmpty() ? "*" : match.stream().map(Assignment::toString).collect(joining(" ")),
            lines.get(0).span());
    return profile.build(last(lines, "Match", "Name").map(Assignment::value).orElse(described));
  }

  private static boolean isSet(List<Assignment> lines, String section, String key, boolean value) {
    return last(lines, section, key).flatMap(Assignment::asBoolean).equals(Optional.of(value));
  }

  /** Returns the last line that sets a key in a section. */
  public static Optional<Assignment> last(List<Assignment> lines, String section, String key) {
    return lines.stream()
        .filter(line -> line.isIn(section) && line.key().is(key))
        .reduce((first, second) -> second);
  }

  private int rank() {
    return ROOTS.indexOf(
        ROOTS.stream().filter(path.toString()::startsWith).findFirst().orElseThrow());
  }

  private String dropInName() {
    return path.folder().fileName().endsWith(".network.d") ? path.fileName() : "";
  }

  private String unit() {
    return dropInName().isEmpty() ? path.fileName() + ".d" : path.folder().fileName();
  }
}
