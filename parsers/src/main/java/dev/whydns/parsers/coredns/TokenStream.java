package dev.whydns.parsers.coredns;

import static java.util.Objects.requireNonNull;

import dev.whydns.coredns.Corefile;
import dev.whydns.parsers.shell.Glob;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limit;
import dev.whydns.source.Located;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tokens of a Corefile, into which imports and variables are expanded as they are met. */
final class TokenStream {
  /** For each import that the limit allows, so many words and characters may be brought in. */
  private static final long WORDS_PER_IMPORT = 100;

  private static final long CHARACTERS_PER_IMPORT = 2_000;

  private final CorefileInputs inputs;
  private final int mostImports;
  private final Set<Problem> problems = new LinkedHashSet<>();
  private final Deque<Token> ahead;
  private final Map<String, Located<List<Token>>> snippets = new HashMap<>();
  private final List<Located<Span>> spliced = new ArrayList<>();
  private final Map<FilePath, List<Token>> lexed = new HashMap<>();
  private final Set<FilePath> wantedFiles = new LinkedHashSet<>();
  private final Set<String> wantedVariables = new LinkedHashSet<>();
  private @Nullable Token previous;
  private int imports;
  private long importedTokens;
  private long expandedCharacters;

  TokenStream(Source source, CorefileInputs inputs) {
    this.inputs = inputs;
    this.mostImports = inputs.limits().get(Limit.IMPORTS);
    this.ahead = new ArrayDeque<>(Lexer.tokens(source, inputs.path(), problems::add));
  }

  boolean hasNext() {
    return !ahead.isEmpty();
  }

  Token peek() {
    return ahead.getFirst();
  }

  boolean nextIs(String text) {
    return hasNext() && peek().is(text);
  }

  Token take() {
    previous = ahead.removeFirst();
    return previous;
  }

  Token last() {
    return requireNonNull(previous);
  }

  boolean atNewLine() {
    return previous == null || peek().isBelow(previous);
  }

  boolean lineGoesOn() {
    return hasNext() && peek().isOnLineOf(last());
  }

  /** Takes the next token with its variables replaced. */
  Token takeExpanded() {
    Token token = take();
    String text = token.word().text();
    return text.indexOf('{') < 0 ? token : token.spelt(expand(expand(text, "{%", "%}"), "{$", "}"));
  }

  /** Takes the rest of the line, and returns the whole as one word. */
  Word takeLine() {
    Span first = take().span();
    while (lineGoesOn()) {
      take();
    }
    return Word.at(first.through(last().span()));
  }

  List<Located<Span>> spliced() {
    return List.copyOf(spliced);
  }

  void define(Word key, List<Token> body) {
    if (snippets.putIfAbsent(key.text().substring(1, key.text().length() - 1), key.holding(body))
        != null) {
      error(key.span(), "snippet " + Prose.quote(key) + " is defined twice");
    }
  }

  /**
   * Replaces the import that comes next by what it names, and returns its pattern if that is
   * unknown.
   */
  Optional<Word> spliceImport() {
    Token before = previous;
    Token keyword = take();
    List<Word> arguments = new ArrayList<>();
    while (lineGoesOn()) {
      arguments.add(takeExpanded().word());
    }
    Span whole = keyword.span().through(last().span());
    previous = before;
    if (arguments.size() != 1 || arguments.get(0).text().isEmpty()) {
      error(whole, "import takes exactly one snippet name, path or pattern");
      return Optional.empty();
    }
    Word pattern = arguments.get(0);
    if (++imports > mostImports
        || importedTokens > mostImports * WORDS_PER_IMPORT
        || expandedCharacters > mostImports * CHARACTERS_PER_IMPORT) {
      error(
          whole,
          "the imports, or the text that they bring in, go past "
              + inputs.limits().describe(Limit.IMPORTS)
              + "; does a snippet or file import itself?");
      return Optional.of(pattern);
    }
    Located<List<Token>> snippet = snippets.get(pattern.text());
    if (snippet != null) {
      spliced.add(pattern.holding(snippet.span()));
      push(snippet.value());
      return Optional.empty();
    }
    return Corefile.isUnknown(pattern)
            || !spliceFiles(pattern, keyword.file().folder().resolve(pattern.text()))
        ? Optional.of(pattern)
        : Optional.empty();
  }

  private boolean spliceFiles(Word pattern, FilePath path) {
    Glob glob = new Glob(path.toString());
    if (!glob.isAllowed()) {
      error(pattern.span(), "an import pattern may hold one '*' and one '?', and no '[...]'");
      return true;
    }
    List<Token> tokens = new ArrayList<>();
    boolean found = false;
    for (Map.Entry<FilePath, Source> file : inputs.files().entrySet()) {
      if (glob.matches(file.getKey().toString())) {
        found = true;
        spliced.add(pattern.holding(file.getValue().span(0, 0)));
        tokens.addAll(
            lexed.computeIfAbsent(
                file.getKey(), key -> Lexer.tokens(file.getValue(), key, problems::add)));
      }
    }
    push(tokens);
    if (!found && !inputs.isWhole(path.folder())) {
      wantedFiles.add(path);
      return false;
    }
    if (!found && !glob.hasWildcard()) {
      error(
          pattern.span(),
          "no earlier snippet is named "
              + Prose.quote(pattern)
              + Prose.suggestion(pattern.text(), snippets.keySet())
              + ", and "
              + path
              + " does not exist");
    }
    return true;
  }

  private void push(List<Token> tokens) {
    importedTokens += tokens.size();
    for (int index = tokens.size() - 1; index >= 0; index--) {
      expandedCharacters += tokens.get(index).span().length();
      ahead.addFirst(tokens.get(index));
    }
  }

  private String expand(String text, String open, String close) {
    StringBuilder out = new StringBuilder();
    int from = 0;
    for (int start = text.indexOf(open); start >= 0; start = text.indexOf(open, from)) {
      int end = text.indexOf(close, start + open.length());
      if (end <= start + open.length()
          || expandedCharacters > mostImports * CHARACTERS_PER_IMPORT) {
        break;
      }
      String name = text.substring(start + open.length(), end);
      Optional<String> value = inputs.variable(name);
      if (value.isEmpty() && name.indexOf(' ') < 0) {
        wantedVariables.add(name);
      }
      expandedCharacters += value.map(String::length).orElse(0);
      out.append(text, from, start).append(value.orElse(open + name + close));
      from = end + close.length();
    }
    return out.append(text, from, text.length()).toString();
  }

  void error(Span span, String message) {
    problems.add(Problem.error(span, message));
  }

  void warning(Span span, String message) {
    problems.add(Problem.warning(span, message));
  }

  void info(Span span, String message) {
    problems.add(Problem.info(span, message));
  }

  List<Problem> problems() {
    return List.copyOf(problems);
  }

  List<FilePath> wantedFiles() {
    return List.copyOf(wantedFiles);
  }

  List<String> wantedVariables() {
    return List.copyOf(wantedVariables);
  }
}
