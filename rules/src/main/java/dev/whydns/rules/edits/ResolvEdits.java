package dev.whydns.rules.edits;

import dev.whydns.net.DomainName;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvLine;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Edits of a resolv.conf. A value that a generated file took from another format gets none. */
public final class ResolvEdits {
  private ResolvEdits() {}

  public static List<Edit> deleteServer(Span server) {
    return lineOf(server, "nameserver")
        .map(line -> List.of(Edit.deleteLines(server)))
        .orElse(List.of());
  }

  public static List<Edit> replaceServer(Span server, Object other) {
    return lineOf(server, "nameserver")
        .map(line -> List.of(Edit.replace(server, other.toString())))
        .orElse(List.of());
  }

  /** Deletes a search domain or an option. */
  public static List<Edit> deleteValue(Span value) {
    return lineOf(value, "search", "domain", "options")
        .map(line -> Words.deleteItem(value, line.argumentsBeforeComment().size()))
        .orElse(List.of());
  }

  /** Adds a domain to the search line in effect, or gives the place's own file one. */
  public static List<Edit> addSearch(Place place, ResolverSettings settings, DomainName domain) {
    List<Word> words = settings.searchWords();
    if (words.isEmpty()) {
      return append(place, "search " + domain);
    }
    return lineOf(words.get(0).span(), "search", "domain")
        .map(
            line ->
                rewrite(
                    line,
                    Stream.concat(
                            line.argumentsBeforeComment().stream().map(Word::text),
                            Stream.of(domain.toString()))
                        .collect(Collectors.joining(" ", "search ", ""))))
        .orElse(List.of());
  }

  public static List<Edit> searchLast(Span domain) {
    return lineOf(domain, "search")
        .map(ResolvLine::argumentsBeforeComment)
        .map(words -> words.get(words.size() - 1).span())
        .map(
            last ->
                last.equals(domain)
                    ? deleteValue(domain)
                    : List.of(
                        Edit.deleteWords(domain), Edit.insertAfter(last, " " + domain.text())))
        .orElse(List.of());
  }

  /** Sets ndots where it is written, or else in the place's own file. */
  public static List<Edit> setNdots(Place place, ResolverSettings settings, int ndots) {
    String option = "ndots:" + ndots;
    Optional<Span> written = settings.optionSpan("ndots");
    return written.isPresent()
        ? lineOf(written.get(), "options")
            .map(line -> List.of(Edit.replace(written.get(), option)))
            .orElse(List.of())
        : append(place, "options " + option);
  }

  public static List<Edit> append(Place place, String line) {
    return place
        .file(FilePath.RESOLV_CONF)
        .value()
        .map(file -> List.of(Edit.append(file, line)))
        .orElse(List.of());
  }

  /** Rewrites a line as a keyword and values in the first column. Its comment stays. */
  public static List<Edit> rewrite(ResolvLine line, String text) {
    List<Word> values = line.argumentsBeforeComment();
    Span last = values.isEmpty() ? line.keyword().span() : values.get(values.size() - 1).span();
    return Words.respell(line.span().part(0, 0).through(last), text);
  }

  public static List<Edit> deleteCarriageReturns(Source file) {
    return file.lines().stream()
        .filter(line -> line.text().endsWith("\r"))
        .map(line -> Edit.replace(line.part(line.length() - 1, line.length()), ""))
        .toList();
  }

  private static Optional<ResolvLine> lineOf(Span value, String... keywords) {
    return ResolvLine.at(value.wholeLine())
        .filter(line -> List.of(keywords).contains(line.keyword().text()))
        .filter(
            line ->
                line.argumentsBeforeComment().stream().anyMatch(word -> word.span().equals(value)));
  }

  /** Puts one line in place of all search and domain lines. */
  public static List<Edit> replaceSearchLines(ResolvConf conf, String text) {
    List<ResolvLine> lines =
        conf.lines().stream()
            .filter(line -> line.keyword().is("search") || line.keyword().is("domain"))
            .toList();
    List<Edit> edits = new ArrayList<>();
    lines.subList(0, lines.size() - 1).forEach(line -> edits.add(Edit.deleteLines(line.span())));
    edits.addAll(rewrite(lines.get(lines.size() - 1), text));
    return edits;
  }
}
