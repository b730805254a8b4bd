package dev.whydns.parsers.netconfig;

import com.google.common.primitives.Ints;
import dev.whydns.netconfig.DnsPriorities;
import dev.whydns.netconfig.IgnoredLease;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.netconfig.NetworkFile;
import dev.whydns.netconfig.ProfileBuilder;
import dev.whydns.parsers.systemd.UnitSyntax;
import dev.whydns.resolved.Assignment;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads NetworkManager's connections: a key file, and what nmcli shows. */
final class Connections {
  private static final Pattern NMCLI_FIELD =
      Pattern.compile("(GENERAL\\.DEVICES?|IP[46]\\.(?:DNS|DOMAIN|SEARCHES))(?:\\[\\d{1,3}\\])?:");

  private static final Pattern NMCLI_SETTING =
      Pattern.compile("((?:connection|ipv4)\\.[a-z-]++):\\s*+(.*)");
  private static final Pattern GATEWAY =
      Pattern.compile("gateway=.+|address(?:es)?\\d*=.*,(?!0\\.0\\.0\\.0|::;?$).+");
  private static final Pattern ROUTE_TO_ALL =
      Pattern.compile("routes?\\d*=(?:0\\.0\\.0\\.0|::)/0.*");
  private static final String PLAIN_URI = "dns+udp://";

  private Connections() {}

  static LinkProfiles parse(Source source) {
    UnitSyntax syntax = UnitSyntax.read(source);
    List<Assignment> lines = syntax.assignments();
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.NETWORK_MANAGER);
    List<String> families =
        Stream.of("ipv4", "ipv6")
            .filter(family -> !value(lines, family, "method").matches("disabled|ignore"))
            .toList();
    List<String> serving =
        families.stream()
            .filter(family -> !value(lines, family, "dns").isEmpty() || takesLease(lines, family))
            .toList();
    int lowest =
        families.stream()
            .filter(it -> serving.isEmpty() || serving.contains(it) || priority(lines, it) < 0)
            .mapToInt(it -> priority(lines, it))
            .min()
            .orElse(DnsPriorities.USUAL);
    profile.priority(lowest);
    for (String family : families) {
      if (lowest >= 0 || priority(lines, family) == lowest) {
        readFamily(lines, family, profile);
      }
    }
    profile.mark(
        LinkProfile.Trait.HAS_GATEWAY, serving.stream().anyMatch(it -> hasGateway(lines, it)));
    NetworkFile.last(lines, "connection", "dns-over-tls")
        .filter(line -> !line.value().is("-1"))
        .ifPresent(line -> profile.strictTls(new Located<>(line.value().is("2"), line.span())));
    Optional<Word> type = NetworkFile.last(lines, "connection", "type").map(Assignment::value);
    profile.mark(
        LinkProfile.Trait.DORMANT,
        type.filter(word -> word.is("vpn") || word.is("loopback")).isPresent()
            || !NetworkFile.last(lines, "connection", "autoconnect")
                .flatMap(Assignment::asBoolean)
                .orElse(true));
    profile.mark(
        LinkProfile.Trait.INCOMPLETE, syntax.template() || !source.wouldShow("dns=192.0.2.1;"));
    Word device =
        NetworkFile.last(lines, "connection", "interface-name")
            .map(Assignment::value)
            .or(() -> type)
            .orElse(new Word("*", source.span(0, 0)));
    return new LinkProfiles(List.of(profile.build(device)));
  }

  private static void readFamily(List<Assignment> lines, String family, ProfileBuilder profile) {
    for (Word server :
        NetworkFile.last(lines, family, "dns").map(Connections::items).orElse(List.of())) {
      Word plain =
          server.text().startsWith(PLAIN_URI)
              ? server.part(PLAIN_URI.length(), server.text().length())
              : server;
      profile.addServers(List.of(plain));
      profile.mark(LinkProfile.Trait.INCOMPLETE, plain.text().contains("://"));
    }
    NetworkFile.last(lines, family, "dns-search")
        .ifPresent(line -> profile.addDomains(items(line)));
    if (takesLease(lines, family)) {
      Optional<Assignment> method = NetworkFile.last(lines, family, "method");
      profile.dhcp(method.map(Assignment::span));
      profile.mark(LinkProfile.Trait.INCOMPLETE, method.isEmpty());
    }
  }

  /** IPv6 is automatic in nearly every profile, and that can only add IPv6 servers. */
  private static boolean takesLease(List<Assignment> lines, String family) {
    return family.equals("ipv4")
        && isAutomatic(lines, family)
        && !isOn(lines, family, "ignore-auto-dns");
  }

  private static boolean isAutomatic(List<Assignment> lines, String family) {
    return value(lines, family, "method").matches("auto|");
  }

  /** {@code never-default} turns down a gateway, but not a route that is written out. */
  private static boolean hasGateway(List<Assignment> lines, String family) {
    List<String> own =
        lines.stream()
            .filter(line -> line.isIn(family))
            .map(line -> line.key().text() + "=" + line.value().text())
            .toList();
    boolean offered =
        isAutomatic(lines, family) || own.stream().anyMatch(GATEWAY.asMatchPredicate());
    return (offered && !isOn(lines, family, "never-default"))
        || own.stream().anyMatch(ROUTE_TO_ALL.asMatchPredicate());
  }

  private static int priority(List<Assignment> lines, String family) {
    Integer set = Ints.tryParse(value(lines, family, "dns-priority"));
    return set == null || set == 0 ? DnsPriorities.USUAL : set;
  }

  private static boolean isOn(List<Assignment> lines, String section, String key) {
    return NetworkFile.last(lines, section, key).flatMap(Assignment::asBoolean).orElse(false);
  }

  private static String value(List<Assignment> lines, String section, String key) {
    return NetworkFile.last(lines, section, key).map(line -> line.value().text()).orElse("");
  }

  /** Reads {@code nmcli device show}, and the same fields of an active connection. */
  static Optional<LinkProfiles> shown(Source output) {
    List<LinkProfile> profiles = new ArrayList<>();
    ProfileBuilder profile = observed();
    Word device = new Word("*", output.span(0, 0));
    for (Span raw : output.lines()) {
      Span line = raw.trim();
      Matcher field = NMCLI_FIELD.matcher(line.text());
      if (!field.lookingAt()) {
        continue;
      }
      Span value = line.part(field.end(), line.length()).trim();
      if (field.group(1).startsWith("GENERAL")) {
        profiles.add(profile.build(device));
        profile = observed();
        device = Word.at(value);
      } else if (field.group(1).endsWith("DNS")) {
        profile.addServers(value.words());
      } else {
        profile.addDomains(value.words());
      }
    }
    profiles.add(profile.build(device));
    profiles.removeIf(each -> each.servers().isEmpty() && !each.isOpenEnded());
    return profiles.isEmpty() ? Optional.empty() : Optional.of(new LinkProfiles(profiles));
  }

  /** Reads the settings that {@code nmcli connection show NAME} prints. */
  static Map<String, Word> settings(Source output) {
    Map<String, Word> settings = new HashMap<>();
    for (Span raw : output.lines()) {
      Span line = raw.trim();
      Matcher setting = NMCLI_SETTING.matcher(line.text());
      if (setting.matches()) {
        settings.put(setting.group(1), new Word(setting.group(2), line));
      }
    }
    return settings;
  }

  static Optional<IgnoredLease> ignoredLease(Map<String, Word> settings, String typedName) {
    Word ignores = settings.get("ipv4.ignore-auto-dns");
    Word servers = settings.get("ipv4.dns");
    Word method = settings.get("ipv4.method");
    Word id = settings.get("connection.id");
    if (ignores == null
        || !ignores.is("yes")
        || (servers != null && !servers.text().matches("(--)?"))
        || (method != null && !method.is("auto"))) {
      return Optional.empty();
    }
    return Optional.of(new IgnoredLease(id == null ? typedName : id.text(), ignores.span()));
  }

  private static ProfileBuilder observed() {
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.NETWORK_MANAGER);
    profile.mark(LinkProfile.Trait.OBSERVED, true);
    return profile;
  }

  private static List<Word> items(Assignment line) {
    return Placeholders.join(line.value().span().split(";, "));
  }
}
