package dev.whydns.parsers.draft;

import com.google.common.base.Ascii;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells by its words whether a text that nobody named, or that cannot be parsed, matters. */
public final class Bearing {
  /** Every setting holds one of these, which are much cheaper to look for. */
  private static final List<String> STEMS =
      List.of("dns", "nameserver", "name_server", "resolv", "corefile", "forward", "hostaliases");

  private static final Pattern SETTING =
      Pattern.compile(
          "(?i)(?<![a-z0-9])(?:name_?servers?|dns(?:[-_]?(?:servers?|nameservers|policy|config|search))"
              + "|cluster[-_]?dns|corefile|resolv[-_]?conf|forwarders|hostAliases)(?:(?<=/(?:dnsPolicy|dnsConfig|Corefile))|[\"']?["
              + " \\t]*+[:=](?![ \\t]*+"
              + "(?:\\{\\}|\\[\\]|\"\"|''|~|null|false|[\"']?ClusterFirst(?:WithHostNet)?\\b)))|\\bnameserver"
              + " [\\d{$]|\\b(?:Fallback)?DNS=[\\d{$]");

  private static final Pattern VALUE =
      Pattern.compile(
          "(?i)dns_?(?:policy|config)|corefile\\W*?[|{<]|(?:.{0,200}\\n"
              + "){0,2}?.{0,200}?(?:\\d\\.\\d++\\.\\d++\\.\\d|\\w::\\w)");

  private static final Pattern OBJECT_THAT_MATTERS =
      Pattern.compile(
          "(?im)^(?:-? {0,4}|\\s*+\")kind\"?:"
              + " *+[\"']?(?:Service(?:Entry|Import)?|Endpoint(?:s|Slice)|Pod"
              + "|Deployment|(?:Stateful|Daemon)Set|(?:Cron)?Job|\\w*(?:Network|Redirect)Policy"
              + "|EgressFirewall|Sidecar|DNS|Kube(?:let|Proxy)Configuration)\\b");
  private static final Pattern RELEASE = Pattern.compile("(?m)^kind: *+[\"']?(?:Helm|Application)");
  private static final Pattern OBJECT = Pattern.compile("\\bapiVersion\"?:");
  private static final Pattern PORT = Pattern.compile("\\b(?:53|domain)\\b");

  private Bearing() {}

  /** Tells whether a text has any word of name resolution. */
  public static boolean isMentionedIn(String text) {
    String lower = Ascii.toLowerCase(text);
    return STEMS.stream().anyMatch(lower::contains) || PORT.matcher(text).find();
  }

  /** Finds the first DNS setting that is neither commented out nor left at its default. */
  public static Optional<Span> firstSetting(Span text) {
    return firstSetting(text, false);
  }

  /** Finds such a setting that is the pod's, or has an address. Others are mostly names in code. */
  public static Optional<Span> firstValue(Span text) {
    return firstSetting(text, true);
  }

  private static Optional<Span> firstSetting(Span text, boolean withValue) {
    String written = text.text();
    String lower = Ascii.toLowerCase(written);
    if (STEMS.stream().noneMatch(lower::contains)) {
      return Optional.empty();
    }
    for (Matcher setting = SETTING.matcher(written); setting.find(); ) {
      Span found = text.part(setting.start(), setting.end());
      Span line = found.wholeLine().trim();
      if (!line.source().text().startsWith("#", line.start())
          && !line.source().text().startsWith("//", line.start())
          && (!withValue
              || VALUE.matcher(written).region(setting.start(), written.length()).lookingAt())) {
        return Optional.of(found);
      }
    }
    return Optional.empty();
  }

  /** Tells whether a file, or one document of a YAML file, can change how a name resolves. */
  public static boolean isIn(Span text) {
    String written = text.text();
    if (firstSetting(text).isPresent()) {
      return true;
    }
    return OBJECT.matcher(written).find()
        ? OBJECT_THAT_MATTERS.matcher(written).find() && !RELEASE.matcher(written).find()
        : OBJECT_THAT_MATTERS.matcher(written).find() || isMentionedIn(written);
  }

  /** Returns the YAML document around a span, which is the whole text if it has no markers. */
  static Span documentAround(Span span) {
    String text = span.source().text();
    int end = text.indexOf("\n---", span.start());
    return span.source()
        .span(
            Math.max(0, text.lastIndexOf("\n---", span.start() - 1)),
            end < 0 ? text.length() : end);
  }
}
