package dev.whydns.parsers.resolv;

import dev.whydns.net.IpAddress;
import dev.whydns.parsers.lines.LineEnds;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvLine;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import dev.whydns.text.StrayCharacters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Parses resolv.conf. */
public final class ResolvConfParser {
  private static final ResolvReader GLIBC = ResolvReader.glibc(Version.of("2.42"));

  /** Keywords that other systems read, and that harm nothing on Linux. */
  private static final Set<String> HARMLESS =
      Set.of("sortlist", "lookup", "family", "port", "search_order");

  private ResolvConfParser() {}

  /**
   * Returns the file as written. The problems are the lines that glibc skips or misreads; {@link
   * ResolverSettings#discards} has what any one reader loses.
   */
  public static Parsed<ResolvConf> parse(Source source) {
    List<ResolvLine> lines = new ArrayList<>();
    boolean plain = true;
    for (Span span : source.lines()) {
      ResolvLine line = ResolvLine.at(span).orElse(null);
      if (line != null) {
        lines.add(line);
        plain = plain && isPlain(line);
      }
    }
    ResolvConf conf = ResolvConf.of(source, lines);
    return LineEnds.checked(source, new Parsed<>(conf, plain ? List.of() : problems(conf)));
  }

  /**
   * Tells whether a line can have none of the problems below, which spares most files a reading.
   */
  private static boolean isPlain(ResolvLine line) {
    Span span = line.span();
    String text = span.source().text();
    for (int at = span.start(); at < span.end(); at++) {
      char c = text.charAt(at);
      if (c > 'z' || c == '#' || c == ';' || c == ',' || c == '\r') {
        return false;
      }
    }
    List<Word> values = line.arguments();
    return !line.isIndented()
        && switch (line.keyword().text()) {
          case "nameserver" ->
              values.size() == 1 && IpAddress.parse(values.get(0).text()).isPresent();
          case "search", "options" -> true;
          default -> false;
        };
  }

  private static List<Problem> problems(ResolvConf conf) {
    Map<Span, Problem> byLine = new TreeMap<>(Comparator.comparingInt(Span::start));
    for (Discard discard : GLIBC.read(conf).discards()) {
      byLine.computeIfAbsent(discard.line().span(), line -> skipped(discard).orElse(null));
    }
    for (ResolvLine line : conf.lines()) {
      byLine.computeIfAbsent(line.span(), span -> misread(line).orElse(null));
    }
    return List.copyOf(byLine.values());
  }

  private static Optional<Problem> skipped(Discard discard) {
    ResolvLine line = discard.line();
    String keyword = line.keyword().text().replace("\ufeff", "");
    if (discard.reason() == Discard.Reason.NOT_AN_ADDRESS
        || discard.reason() == Discard.Reason.EXTRA_WORD
        || discard.reason() == Discard.Reason.NO_VALUE) {
      return Optional.of(
          Problem.warning(
              discard.word().span(),
              "glibc skips " + Prose.quote(discard.word()) + " because " + discard.explanation()));
    }
    boolean wholeLine =
        discard.reason() == Discard.Reason.INDENTED
            || discard.reason() == Discard.Reason.UNKNOWN_KEYWORD;
    if (!wholeLine
        || keyword.isEmpty()
        || keyword.startsWith("#")
        || keyword.startsWith(";")
        || HARMLESS.contains(keyword)
        || Placeholders.isIn(keyword)) {
      return Optional.empty();
    }
    return Optional.of(
        Problem.warning(
            line.span().trim(),
            "glibc and musl skip "
                + Prose.quote(discard.word())
                + " because "
                + discard.explanation()));
  }

  private static Optional<Problem> misread(ResolvLine line) {
    boolean search = line.keyword().is("search");
    if (!search && !line.keyword().is("domain")) {
      return Optional.empty();
    }
    return line.trailingComment()
        .filter(comment -> search)
        .map(
            comment ->
                Problem.warning(
                    comment.span(),
                    "a comment cannot follow 'search': glibc, musl and Go read its words as more"
                        + " domains"))
        .or(
            () ->
                StrayCharacters.in(line.span().text())
                    .map(
                        stray ->
                            Problem.warning(
                                line.span().trim(),
                                "glibc reads "
                                    + stray
                                    + " on this line as part of a search domain")))
        .or(
            () ->
                line.arguments().stream()
                    .filter(word -> word.text().contains(","))
                    .findFirst()
                    .map(
                        word ->
                            Problem.warning(
                                word.span(),
                                "search domains are separated by blanks: the comma in "
                                    + Prose.quote(word)
                                    + " becomes part of the domain")));
  }
}
