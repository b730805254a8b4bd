package dev.whydns.parsers.netconfig;

import dev.whydns.net.IpAddress;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.netconfig.ProfileBuilder;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.source.Limits;
import dev.whydns.source.Located;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the DNS settings of netplan's interfaces. */
final class Netplan {
  private static final List<String> KINDS =
      List.of(
          "ethernets",
          "wifis",
          "bonds",
          "bridges",
          "vlans",
          "tunnels",
          "modems",
          "dummy-devices",
          "virtual-ethernets",
          "vrfs",
          "nm-devices");

  private Netplan() {}

  static Parsed<LinkProfiles> parse(Source source, Limits limits) {
    Parsed<List<YamlNode>> yaml = YamlParser.parse(source, limits);
    boolean partial =
        !source.wouldShow("      dhcp4: true")
            || !source.wouldShow("        addresses: [192.0.2.1]")
            || yaml.problems().stream().anyMatch(YamlParser::losesText);
    List<LinkProfile> profiles = new ArrayList<>();
    List<Problem> problems = new ArrayList<>(yaml.problems());
    for (YamlNode document : yaml.value()) {
      YamlNode network = document.get("network");
      for (String kind : KINDS) {
        for (YamlNode.Entry entry : network.get(kind).entries()) {
          for (Word server : entry.value().get("nameservers", "addresses").words()) {
            if (IpAddress.parse(server.text()).isEmpty() && !Placeholders.isIn(server.text())) {
              problems.add(
                  Problem.error(
                      server.span(),
                      "netplan refuses this file: the nameserver "
                          + Prose.quote(server)
                          + " is not an IP address"));
            }
          }
          if (entry.value().isMapping()) {
            profiles.add(
                profile(entry, Stream.of(entry.value(), network.get(kind), network), partial));
          }
        }
      }
    }
    return new Parsed<>(new LinkProfiles(profiles), problems);
  }

  private static LinkProfile profile(
      YamlNode.Entry entry, Stream<YamlNode> levels, boolean partial) {
    YamlNode link = entry.value();
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.NETPLAN);
    profile.addServers(link.get("nameservers", "addresses").words());
    profile.addDomains(link.get("nameservers", "search").words());
    for (String source : List.of("dhcp4", "dhcp6", "accept-ra")) {
      String overrides = source.replace("accept-", "") + "-overrides";
      boolean usesDns = link.get(overrides, "use-dns").bool().map(Located::value).orElse(true);
      profile.dhcp(link.key(source).filter(unused -> usesDns && link.get(source).isTrue()));
    }
    // These keys go to NetworkManager as they stand, and may set anything.
    boolean passesThrough =
        link.get("networkmanager", "passthrough").entries().stream()
            .anyMatch(
                setting ->
                    setting.key().text().matches("ipv[46]\\.(?:dns.*|method)")
                        && !setting.value().text().isEmpty());
    profile.mark(LinkProfile.Trait.INCOMPLETE, partial || passesThrough);
    profile.mark(LinkProfile.Trait.DORMANT, link.get("activation-mode").isPresent());
    profile.mark(LinkProfile.Trait.HAS_GATEWAY, hasGateway(link));
    profile.mark(
        LinkProfile.Trait.RENDERED_BY_NM,
        levels
            .flatMap(level -> level.get("renderer").word().stream())
            .limit(1)
            .anyMatch(word -> word.is("NetworkManager")));
    return profile.build(
        link.get("set-name").word().or(() -> link.get("match", "name").word()).orElse(entry.key()));
  }

  private static boolean hasGateway(YamlNode link) {
    return link.get("dhcp4").isTrue()
        || link.get("gateway4").isPresent()
        || link.get("gateway6").isPresent()
        || link.get("routes").items().stream()
            .anyMatch(route -> route.get("to").text().matches("default|.*/0"));
  }
}
