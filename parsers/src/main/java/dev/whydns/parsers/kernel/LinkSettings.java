package dev.whydns.parsers.kernel;

import dev.whydns.kernel.LinkSetting;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Numbers;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the settings of interfaces from the output of sysctl, and from /proc/sys. */
final class LinkSettings {
  private static final String KEY =
      "net[./]ipv4[./]conf[./]([\\w./-]{1,15}?)[./](rp_filter|src_valid_mark)";
  private static final Pattern FILE = Pattern.compile(".*/proc/sys/" + KEY);
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?m)^\\h*+(?:/proc/sys/)?" + KEY + "\\h*+[=:]\\h*+(\\d)\\h*+$");

  static final FileFormat PROC =
      new FileFormat(
          "proc-sys-link",
          path -> FILE.matcher(path.toString()).matches(),
          text -> false,
          name -> Optional.empty(),
          (text, path, place, snapshot) -> {
            Matcher key = FILE.matcher(path.toString());
            Span value = text.whole().trim();
            if (key.matches()) {
              Numbers.decimal(value.text(), 9)
                  .ifPresent(number -> record(key, number, value, place));
            }
            return new Parsed<>(text.text(), List.of());
          });

  private LinkSettings() {}

  static boolean readText(Source text, PlaceDraft place) {
    boolean read = false;
    Matcher line = ASSIGNMENT.matcher(text.text().contains("conf") ? text.text() : "");
    while (line.find()) {
      record(
          line, Integer.parseInt(line.group(3)), text.span(line.start(), line.end()).trim(), place);
      read = true;
    }
    return read;
  }

  private static void record(Matcher name, int value, Span span, PlaceDraft place) {
    // sysctl writes the dot in a VLAN's name as a slash.
    String link = name.group(1).replace('/', '.');
    LinkSetting.Key key = LinkSetting.Key.valueOf(name.group(2).toUpperCase(Locale.ROOT));
    LinkSetting setting = new LinkSetting(key, link, value, span);
    if (place
        .observation(setting.subject(), LinkSetting.class)
        .filter(earlier -> earlier.value() != value)
        .isPresent()) {
      place.changed();
    }
    place.observe(setting);
  }
}
