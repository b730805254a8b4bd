package dev.whydns.parsers.forwarder;

import dev.whydns.forwarder.AddressGroup;
import dev.whydns.forwarder.ServerConf;
import dev.whydns.forwarder.ServerConf.Statement;
import dev.whydns.forwarder.Software;
import dev.whydns.net.IpAddress;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads unbound.conf: keywords that end in a colon, each with its values. Layout has no meaning.
 */
final class UnboundConfParser {
  private static final Pattern TOKEN =
      Pattern.compile(
          "#.*+|\"(?<double>[^\"\\n]*+)\"|'(?<single>[^'\\n]*+)'"
              + "|(?<keyword>[a-z][a-z0-9]*+(?:-[a-z0-9]++){0,8}):(?![0-9a-f]*+:)|[^\\s\\uFEFF]++");

  private static final List<String> ACTIONS =
      List.of(
          "allow allow_snoop allow_setrd allow_cookie deny refuse deny_non_local refuse_non_local"
              .split(" "));

  /** Settings that decide lookups, and that no other setting resembles. */
  private static final List<String> KEYWORDS =
      List.of(
          ("interface access-control forward-zone forward-addr forward-first forward-tls-upstream"
                  + " local-zone local-data private-address private-domain domain-insecure"
                  + " do-not-query-localhost stub-zone stub-addr")
              .split(" "));

  private UnboundConfParser() {}

  static Parsed<ServerConf> parse(Source source, FilePath path) {
    List<List<Word>> groups = new ArrayList<>();
    boolean incomplete =
        !source.wouldShow("access-control: 192.0.2.0/24 allow") || !source.wouldShow("server:");
    for (Span line : source.lines()) {
      String code = line.text().replaceFirst("#.*", "");
      incomplete |= Placeholders.isIn(code) || Placeholders.isElision(code.strip());
      if (!Placeholders.isTemplateLine(code.strip()) && !Placeholders.isElision(code.strip())) {
        addWords(line, groups);
      }
    }
    List<Statement> statements =
        groups.stream()
            .map(
                words ->
                    new Statement(
                        words,
                        List.of(),
                        words.get(0).span().through(words.get(words.size() - 1).span())))
            .toList();
    return new Parsed<>(
        new ServerConf(Software.UNBOUND, path, statements, incomplete, source.span(0, 0)),
        statements.stream().flatMap(statement -> refusal(statement).stream()).toList());
  }

  private static Optional<Problem> refusal(Statement setting) {
    if (setting.span().words().stream().anyMatch(word -> Placeholders.isIn(word.text()))) {
      return Optional.empty();
    }
    String reason = "";
    if (setting.keyword().matches("(?:forward|stub)-addr")
        && IpAddress.parseScoped(setting.word(1).split("[@#]", 2)[0]).isEmpty()) {
      reason = Prose.quote(setting.word(1)) + " is not an IP address; a port is written after @";
    } else if (!KEYWORDS.contains(setting.keyword())
        && Prose.nearest(setting.keyword(), KEYWORDS).isPresent()) {
      reason =
          "it has no setting "
              + Prose.quote(setting.keyword())
              + Prose.suggestion(setting.keyword(), KEYWORDS);
    } else if (setting.keyword().equals("access-control")
        && AddressGroup.network(setting.word(1)).isEmpty()) {
      reason = Prose.quote(setting.word(1)) + " is not a network";
    } else if (setting.keyword().equals("access-control") && !ACTIONS.contains(setting.word(2))) {
      reason =
          Prose.quote(setting.word(2))
              + " is no action"
              + Prose.suggestion(setting.word(2), ACTIONS);
    }
    return reason.isEmpty()
        ? Optional.empty()
        : Optional.of(Problem.error(setting.span(), "unbound does not start: " + reason));
  }

  /** A line that opens without a keyword starts a statement of its own, which nothing models. */
  private static void addWords(Span line, List<List<Word>> groups) {
    Matcher token = TOKEN.matcher(line.text());
    boolean opensLine = true;
    while (token.find() && !token.group().startsWith("#")) {
      boolean awaitsValue = !groups.isEmpty() && groups.get(groups.size() - 1).size() == 1;
      if (token.group("keyword") != null || groups.isEmpty() || (opensLine && !awaitsValue)) {
        groups.add(new ArrayList<>());
      }
      String text =
          Stream.of("double", "single", "keyword")
              .map(token::group)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(token.group());
      groups.get(groups.size() - 1).add(new Word(text, line.part(token.start(), token.end())));
      opensLine = false;
    }
  }
}
