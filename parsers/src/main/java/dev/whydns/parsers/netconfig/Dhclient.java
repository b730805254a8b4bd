package dev.whydns.parsers.netconfig;

import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.netconfig.ProfileBuilder;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the servers in dhclient.conf, and in dhclient's leases. */
final class Dhclient {
  private static final Pattern STATEMENT =
      Pattern.compile(
          "#.*+|\"[^\"\\n"
              + "]*+\"|(?<brace>[{}])|\\b(?<verb>supersede|prepend|append|option)\\h++domain-name-servers\\h++(?<servers>[^;\\n"
              + "]*+);");

  private Dhclient() {}

  /**
   * A block holds the settings of one interface, or one lease. Which interface is in use is not
   * known, so each block is one more profile that may apply.
   */
  static LinkProfiles parse(Source source, FilePath path) {
    boolean leases = path.fileName().endsWith(".leases");
    Map<Integer, LinkProfile> byBlock = new TreeMap<>();
    int block = -1;
    Matcher found = STATEMENT.matcher(source.text());
    while (found.find()) {
      if (found.group("brace") != null) {
        // The last lease of a file is the current one.
        block = leases || found.group().equals("}") ? -1 : found.start();
      } else if (found.group("verb") != null && leases == found.group("verb").equals("option")) {
        byBlock.put(block, profile(source, found));
      }
    }
    if (!byBlock.isEmpty() && !byBlock.containsKey(-1)) {
      ProfileBuilder others = new ProfileBuilder(LinkProfile.Format.DHCLIENT);
      others.mark(LinkProfile.Trait.INCOMPLETE, true);
      byBlock.put(-1, others.build(new Word("*", source.span(0, 0))));
    }
    return new LinkProfiles(List.copyOf(byBlock.values()));
  }

  private static LinkProfile profile(Source source, Matcher statement) {
    Span span = source.span(statement.start(), statement.end());
    Span servers = source.span(statement.start("servers"), statement.end("servers"));
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.DHCLIENT);
    profile.addServers(Placeholders.join(servers.split(", \t")));
    profile.dhcp(Optional.of(span).filter(unused -> statement.group("verb").endsWith("pend")));
    profile.mark(LinkProfile.Trait.OBSERVED, statement.group("verb").equals("option"));
    return profile.build(new Word("*", span));
  }
}
