package dev.whydns.parsers.forwarder;

import dev.whydns.forwarder.ServerConf;
import dev.whydns.forwarder.ServerConf.Statement;
import dev.whydns.forwarder.Software;
import dev.whydns.net.IpAddress;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads named.conf: statements of words and lists in braces, each ended by a semicolon. */
final class NamedConfParser {
  private static final int DEEPEST = 32;
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>(?:#|//).*+|\\{%[^%\\n"
              + "]*+%\\}|/\\*(?s:.*?)(?:\\*/|\\z))|\"(?<quoted>[^\"]*+)\"|[{};!]"
              + "|(?:[^\\s\\uFEFF{};!\"#/]|/(?![/*]))++");

  /** The statements in which words may follow a list. */
  private static final Pattern GOES_ON =
      Pattern.compile("inet|unix|response-policy|deny-answer-.*|catalog-zones|dnstap.*");

  private final Deque<Word> rest = new ArrayDeque<>();
  private final List<Problem> problems = new ArrayList<>();

  private NamedConfParser() {}

  static Parsed<ServerConf> parse(Source source, FilePath path) {
    NamedConfParser parser = new NamedConfParser();
    boolean partial =
        !source.wouldShow("allow-query { any; };")
            || !source.wouldShow("};")
            || source.text().contains("{{")
            || source.text().contains("{%");
    Matcher token = TOKEN.matcher(source.text());
    while (token.find()) {
      String text = Objects.requireNonNullElse(token.group("quoted"), token.group());
      if (token.group("comment") == null) {
        partial |= Placeholders.isIn(text) || Placeholders.isElision(text);
        if (!Placeholders.isElision(text)) {
          parser.rest.add(new Word(text, source.span(token.start(), token.end())));
        }
      }
    }
    List<Statement> statements = parser.statements(0);
    if (!parser.rest.isEmpty()) {
      parser.fail(parser.rest.element(), "this '}' closes nothing");
    }
    if (partial) {
      // What is left out or unknown can upset the syntax, but a literal name is wrong anyway.
      parser.problems.clear();
    }
    boolean literalOnly = partial;
    statements.stream()
        .flatMap(Statement::flattened)
        .filter(statement -> statement.keyword().equals("forwarders"))
        .flatMap(list -> list.body().stream())
        .filter(server -> !server.words().isEmpty() && server.included().isEmpty())
        .filter(server -> IpAddress.parseScoped(server.keyword()).isEmpty())
        .filter(server -> !literalOnly || isLiteralName(server.words().get(0)))
        .forEach(server -> parser.fail(server.words().get(0), "a forwarder must be an IP address"));
    boolean incomplete = partial || !parser.problems.isEmpty();
    return new Parsed<>(
        new ServerConf(Software.BIND, path, statements, incomplete, source.span(0, 0)),
        parser.problems);
  }

  private static boolean isLiteralName(Word word) {
    return word.text().matches("[\\w-]++(?:\\.[\\w-]++)++\\.?")
        && !Placeholders.isIn(word.text())
        && !Placeholders.isIn(word.span().wholeLine().text());
  }

  private List<Statement> statements(int depth) {
    List<Statement> statements = new ArrayList<>();
    while (!rest.isEmpty() && !isNext("}")) {
      if (isNext(";")) {
        rest.remove();
      } else {
        statements.add(statement(depth));
      }
    }
    return statements;
  }

  private Statement statement(int depth) {
    List<Word> words = new ArrayList<>();
    List<List<Statement>> lists = new ArrayList<>();
    Word first = rest.element();
    Word last = first;
    while (!rest.isEmpty() && !isNext(";") && !isNext("}")) {
      if (!lists.isEmpty() && !GOES_ON.matcher(first.text()).matches()) {
        break;
      }
      boolean opens = isNext("{");
      last = rest.remove();
      if (!opens) {
        words.add(last);
      } else if (depth == DEEPEST) {
        problems.add(Problem.error(last.span(), "whydns reads lists at most " + DEEPEST + " deep"));
        rest.clear();
      } else {
        lists.add(statements(depth + 1));
        if (rest.isEmpty()) {
          fail(last, "this '{' is never closed");
        } else {
          last = rest.remove();
        }
      }
    }
    if (!isNext(";")) {
      fail(last, "a ';' is missing after this");
    }
    return new Statement(words, lists, first.span().through(last.span()));
  }

  private boolean isNext(String mark) {
    return !rest.isEmpty() && rest.element().is(mark) && rest.element().span().length() == 1;
  }

  /** Only the first error is certain to be one. */
  private void fail(Word where, String why) {
    if (problems.isEmpty()) {
      problems.add(Problem.error(where.span(), "BIND refuses to start: " + why));
    }
  }
}
