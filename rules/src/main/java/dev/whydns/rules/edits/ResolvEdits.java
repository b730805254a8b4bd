package dev.whydns.rules.edits;

import dev.whydns.diagnosis.Fix;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvLine;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.StrayCharacters;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Edits of a resolv.conf. A value that a generated file took from another format gets none. */
public final class ResolvEdits {
  private static final Pattern NUMBERED = Pattern.compile("[a-zA-Z-]++[ :=]*+(\\d++)s?(?!\\S)");

  private ResolvEdits() {}

  /** Deletes all of these servers, or none if one cannot be deleted. */
  public static List<Edit> deleteServers(Stream<Span> servers) {
    return Words.together(servers.map(ResolvEdits::deleteServer).toList());
  }

  /** Gives each address on a faulty line a clean line, and asks for one if there is none. */
  public static Fix repairServer(Fix fix, Discard lost) {
    ResolvLine line = lost.line();
    if (lost.word().text().endsWith("\r")) {
      return fix.editing(deleteCarriageReturns(line.span().source()));
    }
    String typed =
        line.keyword()
            + " "
            + String.join(" ", line.argumentsBeforeComment().stream().map(Word::text).toList());
    List<String> values =
        Stream.of(StrayCharacters.without(typed).strip().split("[\\s,;=\"']+"))
            .skip(1)
            .map(value -> value.replaceFirst("^\\[?([0-9.]++|(?<=\\[)[^\\]]++)\\]?[:#]53$", "$1"))
            .toList();
    if (values.isEmpty()
        || values.stream().anyMatch(value -> IpAddress.parseScoped(value).isEmpty())) {
      return fix.askingFor(Words.SERVER, address -> rewrite(line, "nameserver " + address));
    }
    return fix.editing(rewrite(line, "nameserver " + String.join("\nnameserver ", values)));
  }

  /** Rewrites a line of options with the keyword in the first column, and blanks for commas. */
  public static List<Edit> tidyOptions(ResolvLine line) {
    return rewrite(
        line,
        line.argumentsBeforeComment().stream()
            .map(word -> word.text().replace(',', ' ').strip())
            .collect(Collectors.joining(" ", "options ", "")));
  }

  /** Joins an option to its number, which may stand in a later word, as in "attempts = 3". */
  public static List<Edit> joinNumber(Discard lost, String option) {
    Span rest = lost.word().span().through(lost.line().span());
    Matcher number = NUMBERED.matcher(rest.text());
    return number.lookingAt()
        ? List.of(Edit.replace(rest.part(0, number.end()), option + ":" + number.group(1)))
        : List.of();
  }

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
  private static List<Edit> rewrite(ResolvLine line, String text) {
    List<Word> values = line.argumentsBeforeComment();
    Span last = values.isEmpty() ? line.keyword().span() : values.get(values.size() - 1).span();
    return Words.respell(line.span().part(0, 0).through(last), text);
  }

  private static List<Edit> deleteCarriageReturns(Source file) {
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
