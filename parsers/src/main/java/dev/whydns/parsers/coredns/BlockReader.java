package dev.whydns.parsers.coredns;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.ServerKey;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Groups tokens into server blocks and directives. Unlike CoreDNS, it goes on after an error. */
final class BlockReader {
  /** Plugins that people quote alone, and that nobody has for a zone. */
  private static final Set<String> USUAL_PLUGINS =
      Set.of(
          "cache",
          "errors",
          "file",
          "forward",
          "health",
          "hosts",
          "kubernetes",
          "loadbalance",
          "log",
          "loop",
          "prometheus",
          "proxy",
          "ready",
          "reload",
          "rewrite",
          "template");

  private static final Pattern SERVER_BLOCK = Pattern.compile("(?m)^[\\w-]*+[.:]\\S*+ ++\\{");

  private final Source source;
  private final TokenStream tokens;
  private final List<ServerBlock> blocks = new ArrayList<>();
  private final List<Word> gaps = new ArrayList<>();
  private boolean template;

  private record WrittenCorefile(
      Source source,
      List<ServerBlock> blocks,
      List<Word> gaps,
      List<Located<Span>> imports,
      List<FilePath> wantedFiles,
      List<String> wantedVariables,
      boolean isTemplate,
      boolean isMalformed)
      implements Corefile {
    @Override
    public String toString() {
      return Printable.of("Corefile " + source + " " + blocks);
    }
  }

  private record WrittenBlock(
      List<ServerKey> keys, List<Directive> directives, List<Word> gaps, Span span)
      implements ServerBlock {
    @Override
    public String toString() {
      return keys + " " + directives;
    }
  }

  BlockReader(Source source, CorefileInputs inputs) {
    this.source = source;
    this.tokens = new TokenStream(source, inputs);
  }

  Parsed<Corefile> read() {
    if (tokens.nextIs("Corefile:")) {
      tokens.info(
          tokens.takeLine().span(),
          "this is taken for the key of a ConfigMap; in a real Corefile it is an error");
    }
    if (USUAL_PLUGINS.stream().anyMatch(tokens::nextIs)
        && !SERVER_BLOCK.matcher(source.text()).find()) {
      skipFragment();
    }
    gaps.addAll(leftOut());
    while (tokens.hasNext()) {
      if (!skipGap(tokens.atNewLine(), gaps)) {
        block();
      }
    }
    // Both branches of a template's condition are here, so its braces need not balance.
    List<Problem> problems =
        tokens.problems().stream()
            .map(problem -> template ? Problem.info(problem.span(), problem.message()) : problem)
            .toList();
    boolean malformed = problems.stream().anyMatch(problem -> problem.severity() == Severity.ERROR);
    return new Parsed<>(
        new WrittenCorefile(
            source,
            List.copyOf(blocks),
            List.copyOf(gaps),
            tokens.spliced(),
            tokens.wantedFiles(),
            tokens.wantedVariables(),
            template,
            malformed),
        problems);
  }

  /** Without its server block, nothing says for which zones and port a plugin is set up. */
  private void skipFragment() {
    Word first = tokens.takeLine();
    tokens.info(
        first.span(),
        "this is taken for a fragment of a Corefile, and was not checked: a plugin belongs in a"
            + " server block, such as '.:53 { ... }'");
    gaps.add(first);
    while (tokens.hasNext()) {
      tokens.takeLine();
    }
  }

  /** The lines that a filter or an author left out may have been in any block. */
  private List<Word> leftOut() {
    return Excerpts.isAbridged(source) ? List.of(new Word("...", source.span(0, 0))) : List.of();
  }

  /** Handles an import or a template's statement, if one comes next. */
  private boolean skipGap(boolean mayImport, List<Word> into) {
    if (mayImport && tokens.nextIs("import")) {
      tokens.spliceImport().ifPresent(into::add);
      return true;
    }
    if (tokens.atNewLine() && Placeholders.isElision(tokens.peek().word().text())) {
      Word elision = tokens.takeLine();
      tokens.info(
          elision.span(),
          "this is taken for lines that were left out; in a real Corefile it is an error");
      into.add(elision);
      return true;
    }
    if (!tokens.peek().opensTemplateLine()) {
      return false;
    }
    Token first = tokens.peek();
    List<Word> line =
        first.span().source().span(first.span().end(), first.span().wholeLine().end()).words();
    if (!line.isEmpty()
        && !line.get(0).text().startsWith("#")
        && !Corefile.isUnknown(line.get(line.size() - 1))) {
      return false;
    }
    template = true;
    into.add(tokens.takeLine());
    return true;
  }

  private void block() {
    Span start = tokens.peek().span();
    List<Word> keys = keys();
    boolean braced = tokens.nextIs("{");
    if (keys.size() == 1
        && keys.get(0).text().startsWith("(")
        && keys.get(0).text().endsWith(")")) {
      snippet(keys.get(0));
      return;
    }
    if (!braced
        && !keys.isEmpty()
        && keys.stream().allMatch(key -> Placeholders.isIn(key.text()))) {
      gaps.addAll(keys);
      return;
    }
    Span open = braced ? tokens.take().span() : start;
    List<Directive> directives = new ArrayList<>();
    List<Word> blockGaps = new ArrayList<>(leftOut());
    while (tokens.hasNext() && !tokens.nextIs("}")) {
      if (!skipGap(true, blockGaps)) {
        Directive directive = directive();
        if (Corefile.isUnknown(directive.name())) {
          blockGaps.add(directive.name());
        } else if (!directive.name().text().isEmpty()
            || directive.lines().size() > 1
            || !directive.name().span().text().startsWith("{")) {
          directives.add(directive);
        } else {
          tokens.error(
              directive.span(), "this variable is empty, and CoreDNS needs a plugin's name here");
        }
      }
    }
    if (tokens.hasNext()) {
      tokens.take();
    } else if (braced && tokens.last().is("}")) {
      tokens.warning(
          open,
          "this '{' is never closed; CoreDNS lets that pass only because the file ends with another"
              + " '}'");
    } else if (braced) {
      tokens.error(open, "this '{' is never closed");
    }
    if (keys.isEmpty()) {
      tokens.warning(open, "this block names no zone, so CoreDNS ignores it");
    } else {
      blocks.add(
          new WrittenBlock(
              keys.stream().map(key -> WrittenKey.read(key, tokens)).toList(),
              List.copyOf(directives),
              List.copyOf(blockGaps),
              start.through(tokens.last().span())));
    }
  }

  private List<Word> keys() {
    List<Word> keys = new ArrayList<>();
    Word comma = null;
    while (tokens.hasNext() && !tokens.nextIs("{")) {
      if (tokens.nextIs("import") && tokens.atNewLine() && comma != null) {
        tokens.spliceImport().ifPresent(gaps::add);
        continue;
      }
      Word key = tokens.takeExpanded().word();
      if (!key.text().isEmpty()) {
        comma = key.text().endsWith(",") ? key : null;
        keys.add(comma == null ? key : key.part(0, key.text().length() - 1));
      }
      if (comma == null && tokens.hasNext() && tokens.atNewLine()) {
        break;
      }
    }
    if (comma != null) {
      tokens.error(comma.span(), "another zone must follow this comma");
    }
    return keys;
  }

  private void snippet(Word key) {
    if (!tokens.nextIs("{")) {
      if (tokens.hasNext()) {
        tokens.error(key.span(), "a '{' must follow the name of a snippet");
      }
      return;
    }
    Span open = tokens.take().span();
    List<Token> body = new ArrayList<>();
    int depth = 1;
    while (tokens.hasNext()) {
      Token token = tokens.take();
      depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
      if (depth == 0) {
        break;
      }
      body.add(token);
    }
    if (depth > 0) {
      tokens.error(open, "this '{' is never closed");
    }
    for (int at = 0; at + 1 < body.size(); at++) {
      if (body.get(at).is("import")
          && (at == 0 || body.get(at).isBelow(body.get(at - 1)))
          && key.is("(" + body.get(at + 1).word() + ")")) {
        tokens.error(body.get(at + 1).span(), "snippet " + Prose.quote(key) + " imports itself");
        body.clear();
      }
    }
    tokens.define(key, body);
  }

  private Directive directive() {
    List<Token> words = new ArrayList<>(List.of(tokens.takeExpanded()));
    List<Word> optionGaps = new ArrayList<>();
    Deque<Span> open = new ArrayDeque<>();
    while (tokens.hasNext()) {
      if (tokens.nextIs("{")) {
        if (open.isEmpty() && tokens.atNewLine()) {
          tokens.warning(
              tokens.peek().span(),
              "a plugin's '{' must be on the plugin's own line; here it does not open the options"
                  + " of "
                  + Prose.quote(words.get(0).word()));
        }
        open.push(tokens.peek().span());
      } else if (open.isEmpty() && tokens.atNewLine()) {
        break;
      } else if (tokens.nextIs("}") && open.isEmpty()) {
        tokens.error(
            tokens.peek().span(),
            "a server block's '}' must start a line of its own"
                + (words.size() > 2
                    ? "; if the block was folded onto one line, its YAML value lacks '|'"
                    : ""));
        break;
      } else if (tokens.nextIs("}")) {
        open.pop();
      } else if (skipGap(tokens.atNewLine(), optionGaps)) {
        continue;
      }
      words.add(tokens.takeExpanded());
    }
    if (!open.isEmpty()) {
      tokens.error(open.getLast(), "this '{' is never closed");
    }
    Word last = words.get(words.size() - 1).word();
    if (last.text().length() > 1 && last.span().text().endsWith("{")) {
      tokens.warning(last.span(), "a '{' opens a block only with a blank before it");
    }
    return WrittenDirective.of(words, optionGaps);
  }
}
