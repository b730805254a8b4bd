package dev.whydns.parsers.netconfig;

import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.netconfig.NetworkFile;
import dev.whydns.netconfig.ProfileBuilder;
import dev.whydns.parsers.systemd.UnitSyntax;
import dev.whydns.resolved.Assignment;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads NetworkManager's connections: a key file, and what nmcli shows. */
final class Connections {
  private static final Pattern NMCLI_FIELD =
      Pattern.compile("(GENERAL\\.DEVICES?|IP[46]\\.(?:DNS|DOMAIN|SEARCHES))(?:\\[\\d{1,3}\\])?:");

  private Connections() {}

  static LinkProfiles parse(Source source) {
    UnitSyntax syntax = UnitSyntax.read(source);
    List<Assignment> lines = syntax.assignments();
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.NETWORK_MANAGER);
    for (String family : List.of("ipv4", "ipv6")) {
      Optional<Assignment> method = NetworkFile.last(lines, family, "method");
      if (method
          .filter(line -> line.value().is("disabled") || line.value().is("ignore"))
          .isPresent()) {
        continue;
      }
      NetworkFile.last(lines, family, "dns").ifPresent(line -> profile.addServers(items(line)));
      NetworkFile.last(lines, family, "dns-search")
          .ifPresent(line -> profile.addDomains(items(line)));
      // IPv6 is automatic in nearly every profile, and that can only add IPv6 servers.
      if (family.equals("ipv4")
          && !NetworkFile.last(lines, family, "ignore-auto-dns")
              .flatMap(Assignment::asBoolean)
              .orElse(false)) {
        profile.dhcp(method.filter(line -> line.value().is("auto")).map(Assignment::span));
        profile.mark(LinkProfile.Trait.INCOMPLETE, method.isEmpty());
      }
    }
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

  private static ProfileBuilder observed() {
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.NETWORK_MANAGER);
    profile.mark(LinkProfile.Trait.OBSERVED, true);
    return profile;
  }

  private static List<Word> items(Assignment line) {
    return Placeholders.join(line.value().span().split(";, "));
  }
}
