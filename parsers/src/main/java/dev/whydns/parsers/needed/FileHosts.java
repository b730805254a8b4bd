package dev.whydns.parsers.needed;

import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the hosts in a mounted file: a script, or settings with one key on a line. */
final class FileHosts {
  private static final Pattern SETTINGS_FILE =
      Pattern.compile("[^.]++|.*\\.(?:ya?ml|conf|config|cfg|ini|toml|properties|json|env)");
  private static final Pattern KEY =
      Pattern.compile(
          "(?:- ++|set ++\\$)?\"?([A-Za-z_][\\w.-]*+)(?:\" *+:|:(?=\\s|$)| *+=| )\\s*+");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\s)(?:#|//|;\\s)|^;");
  private static final Pattern NO_VALUE = Pattern.compile("[\\[{|>-]*+");

  private static final Pattern URL_ITEM =
      Pattern.compile("(?:- ++[\"']?|\")(?:\\w++://|dns\\w*+\\+)\\S++");

  private FileHosts() {}

  static void add(String name, Source text, HostCollector hosts) {
    if (name.endsWith(".sh") || text.text().matches("(?s)#![^\\n]*sh\\b.*")) {
      new CommandHosts(hosts).addScript(Word.at(text.whole()));
    } else if (SETTINGS_FILE.matcher(name).matches() && !name.equals("Corefile")) {
      addSettings(text, hosts);
    }
  }

  /** The items of a list belong to the key above them. */
  private static void addSettings(Source text, HostCollector hosts) {
    SettingName above = SettingName.NONE;
    for (Span whole : text.lines()) {
      Span line = withoutComment(whole.trim());
      Matcher key = KEY.matcher(line.text());
      if (key.lookingAt()) {
        SettingName setting = new SettingName(key.group(1));
        Word value = Word.at(line.part(key.end(), line.length()));
        if (NO_VALUE.matcher(value.text()).matches()) {
          above = setting;
        } else {
          hosts.addSetting(setting, value);
        }
      } else if (above.holdsLocation() || URL_ITEM.matcher(line.text()).matches()) {
        int dash = line.text().startsWith("- ") ? 2 : 0;
        hosts.addSetting(above, Word.at(line.part(dash, line.length())));
      }
    }
  }

  private static Span withoutComment(Span line) {
    Matcher comment = COMMENT.matcher(line.text());
    return comment.find() ? line.part(0, comment.start()).trim() : line;
  }
}
