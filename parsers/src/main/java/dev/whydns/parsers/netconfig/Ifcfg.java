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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an interface file of the Red Hat network scripts. */
final class Ifcfg {
  private static final Pattern SERVER_KEY = Pattern.compile("DNS\\d{1,2}");
  private static final Pattern SETTING =
      Pattern.compile("(?:export )?(\\w{1,64})=(?:\"([^\"]*+)\"|'([^']*+)'|(\\{\\{.*+|\\S*+))");

  private Ifcfg() {}

  static LinkProfiles parse(Source source, FilePath path) {
    Map<String, Word> values = new TreeMap<>();
    for (Span raw : source.lines()) {
      Span line = raw.trim();
      Matcher setting = SETTING.matcher(line.text());
      if (setting.lookingAt()) {
        int group = setting.start(2) >= 0 ? 2 : setting.start(3) >= 0 ? 3 : 4;
        values.put(setting.group(1), Word.at(line.part(setting.start(group), setting.end(group))));
      }
    }
    ProfileBuilder profile = new ProfileBuilder(LinkProfile.Format.IFCFG);
    values.forEach(
        (key, value) -> {
          List<Word> words = Placeholders.join(value.span().words());
          if (SERVER_KEY.matcher(key).matches()) {
            profile.addServers(words);
          }
          if (key.equals("DOMAIN") || key.equals("SEARCH")) {
            profile.addDomains(words);
          }
        });
    boolean peerDns = !isOff(values.get("PEERDNS"));
    profile.dhcp(
        Optional.ofNullable(values.get("BOOTPROTO"))
            .filter(word -> peerDns && word.text().equalsIgnoreCase("dhcp"))
            .map(Word::span));
    profile.mark(LinkProfile.Trait.NO_PEER_DNS, !peerDns);
    profile.mark(
        LinkProfile.Trait.DORMANT,
        isOff(values.get("ONBOOT"))
            || path.fileName().matches(".*(?:-lo|~|\\.(?:bak|old|orig|rpmnew|rpmsave))"));
    profile.mark(LinkProfile.Trait.NOT_NM_CONTROLLED, isOff(values.get("NM_CONTROLLED")));
    profile.mark(
        LinkProfile.Trait.INCOMPLETE,
        !source.wouldShow("DNS1=192.0.2.1") || !source.wouldShow("BOOTPROTO=dhcp"));
    return new LinkProfiles(
        List.of(
            profile.build(
                values.getOrDefault(
                    "DEVICE",
                    new Word(path.fileName().replace("ifcfg-", ""), source.span(0, 0))))));
  }

  private static boolean isOff(@Nullable Word value) {
    return value != null
        && Set.of("no", "n", "false", "f", "0").contains(value.text().toLowerCase(Locale.ROOT));
  }
}
