package dev.whydns.parsers.kernel;

import dev.whydns.kernel.FirewalldZone;
import dev.whydns.kernel.UfwStatus;
import dev.whydns.netfilter.state.LoadedNftables;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What firewalld and ufw say of their own settings. The rules that they write are read elsewhere.
 */
public final class FirewallManagerInputs implements InputFamily {
  private static final Pattern ZONE = Pattern.compile("([\\w-]++)(?: \\([a-z, ]++\\))?+\\s*+");
  private static final Pattern SETTING = Pattern.compile("\\s++([a-z -]++):.*+");
  private static final Pattern OUTGOING = Pattern.compile(" (ALLOW|LIMIT|DENY|REJECT) OUT\\b");
  private static final Pattern PORTS = Pattern.compile("(?:^| )(\\d[\\d,:]*+)(?:/udp|/tcp| |$)");
  private static final Pattern DENIAL = Pattern.compile(" (?:DENY|REJECT)\\b");

  @Override
  public boolean readCommand(Invocation invocation, SnapshotDraft snapshot) {
    if (!invocation.runs("firewall-cmd", "ufw")) {
      return false;
    }
    PlaceDraft place = invocation.place();
    if (changesRules(invocation)) {
      Stream.of(LoadedRules.class, LoadedNftables.class, FirewalldZone.class, UfwStatus.class)
          .forEach(place::forget);
      place.changed();
    } else if (invocation.runs("ufw")) {
      readUfw(invocation.output(), invocation.isWhole(), place);
    } else if (!invocation.args().contains("--permanent")) {
      readZones(invocation.output(), place);
    }
    return true;
  }

  private static boolean changesRules(Invocation invocation) {
    String output = invocation.output().text();
    if (invocation.runs("ufw")) {
      return Pattern.compile(
              "(?m)^(?:Rules? (?:added|deleted|inserted|updated)|Default \\w++ policy"
                  + " changed|Firewall (?:is active|stopped|reloaded))")
          .matcher(output)
          .find();
    }
    return output.strip().equals("success") && !invocation.args().contains("--permanent");
  }

  private static void readZones(Source output, PlaceDraft place) {
    Map<String, Map<String, Span>> zones = new LinkedHashMap<>();
    Map<String, Span> settings = new HashMap<>();
    for (Span line : output.lines()) {
      Matcher zone = ZONE.matcher(line.text());
      Matcher setting = SETTING.matcher(line.text());
      if (zone.matches()) {
        settings = zones.computeIfAbsent(zone.group(1), name -> shownBefore(place, name));
      } else if (setting.matches()) {
        settings.put(setting.group(1), line.trim());
      }
    }
    zones.values().removeIf(Map::isEmpty);
    zones.forEach((name, lines) -> place.observe(new FirewalldZone(name, lines)));
  }

  /** {@code --get-active-zones} shows only some settings of a zone, and takes none away. */
  private static Map<String, Span> shownBefore(PlaceDraft place, String zone) {
    Map<String, Span> settings = new HashMap<>();
    place
        .observation(new FirewalldZone(zone, Map.of()).subject(), FirewalldZone.class)
        .ifPresent(earlier -> settings.putAll(earlier.settings()));
    return settings;
  }

  private static void readUfw(Source output, boolean whole, PlaceDraft place) {
    Optional<Span> summary = Optional.empty();
    List<Span> denials = new ArrayList<>();
    for (Span line : output.lines()) {
      if (line.text().startsWith("Status: active") || line.text().startsWith("Default: ")) {
        summary = Optional.of(line.trim());
      } else if (DENIAL.matcher(line.text()).find()) {
        denials.add(line.trim());
      }
    }
    summary.ifPresent(
        line ->
            place.observe(
                new UfwStatus(
                    line, denials, whole ? stopOfQueries(output, line) : Optional.empty())));
  }

  /** The first outgoing rule that may cover UDP port 53 decides, and else the default. */
  private static Optional<Span> stopOfQueries(Source output, Span defaults) {
    for (Span line : output.lines()) {
      Matcher rule = OUTGOING.matcher(line.text());
      if (!rule.find()) {
        continue;
      }
      String to = line.text().substring(0, rule.start()).replaceFirst("^\\[ *\\d+]", "").strip();
      if (!to.contains("(v6)") && mayCoverDns(to)) {
        boolean stops = rule.group(1).matches("DENY|REJECT") && to.matches("53(?:/udp)?");
        return stops ? Optional.of(line.trim()) : Optional.empty();
      }
    }
    return Optional.of(defaults)
        .filter(line -> line.text().matches(".*(?:deny|reject) \\(outgoing\\).*"));
  }

  private static boolean mayCoverDns(String to) {
    Matcher ports = PORTS.matcher(to);
    return !ports.find()
        || (!to.contains("/tcp") && ports.group(1).matches("(?:.*,)?53(?:,.*)?|.*:.*"));
  }
}
