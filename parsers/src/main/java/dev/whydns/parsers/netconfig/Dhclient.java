package dev.whydns.parsers.netconfig;

import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.netconfig.ProfileBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the servers in dhclient.conf, and in dhclient's leases. */
final class Dhclient {
  static final Pattern SERVERS =
      Pattern.compile(
          "^\\h*+(supersede|prepend|append|option)\\h++domain-name-servers\\h++([^;\\n" + "]*+);",
          Pattern.MULTILINE);

  private Dhclient() {}

  static LinkProfiles parse(Source source) {
    // The last lease of a file is the current one.
    return new LinkProfiles(
        SERVERS
            .matcher(source.text())
            .results()
            .reduce((first, second) -> second)
            .map(
                line -> {
                  Span span = source.span(line.start(1), line.end());
                  ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.DHCLIENT);
                  profile.addServers(
                      Placeholders.join(source.span(line.start(2), line.end(2)).split(", \t")));
                  profile.dhcp(Optional.of(span).filter(unused -> line.group(1).endsWith("pend")));
                  profile.mark(LinkProfile.Trait.OBSERVED, line.group(1).equals("option"));
                  return profile.build(new Word("*", span));
                })
            .stream()
            .toList());
  }
}
