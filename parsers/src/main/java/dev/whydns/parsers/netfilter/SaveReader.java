package dev.whydns.parsers.netfilter;

import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.TableKind;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a rules file, of iptables-save or of {@code iptables -S}. */
final class SaveReader {
  private static final Pattern ELISION =
      Pattern.compile("[#\\[(<\\s]*+(?:\\.{3,}+|\u2026|(?i:snip|truncated|omitted)).{0,60}");

  private static final String NO_POLICY = " - [0:0]";

  private final Source source;
  private final IptablesOutput output;
  private final boolean loaded;
  private final RulesetDraft ruleset;
  private final Set<String> reported = new HashSet<>();
  private final BitSet beyondAscii;
  private final RuleShape shape = new RuleShape();
  private @Nullable TableDraft table;
  private int lineIndex;
  private boolean headless;
  private boolean linesMissing;
  private boolean skipping;

  /** With {@code loaded}, the text is a command's output; else iptables-restore is to read it. */
  SaveReader(Source source, IptablesOutput output, boolean loaded) {
    this.source = source;
    this.output = output;
    this.loaded = loaded;
    beyondAscii = source.lineTable().linesWith("\177");
    ruleset = new RulesetDraft(source, output);
  }

  Parsed<Ruleset> read() {
    for (Span raw : source.lines()) {
      Span line = clean(raw);
      try {
        if (line.length() > 0) {
          read(line, raw);
        }
      } catch (RejectedLine refusal) {
        ruleset.problems.add(refusal.problem());
      }
      lineIndex++;
    }
    close(Optional.empty());
    return ruleset.finish(loaded);
  }

  private Span clean(Span raw) {
    String text = source.text();
    if (raw.length() > 0 && text.charAt(raw.start()) == '\ufeff') {
      once(raw.part(0, 1), "iptables-restore refuses a file that starts with a byte order mark");
      return raw.part(1, raw.length()).trim();
    }
    if (raw.length() > 0 && text.charAt(raw.end() - 1) == '\r' && text.charAt(raw.start()) != '#') {
      once(raw, "iptables-restore refuses lines that end in a carriage return (Windows line ends)");
    }
    return raw.trim();
  }

  private void once(Span span, String message) {
    if (!loaded && reported.add(message)) {
      ruleset.problems.add(Problem.error(span, message));
    }
  }

  private void read(Span line, Span raw) {
    char first = source.text().charAt(line.start());
    if (first == '-' || (first == '[' && !ELISION.matcher(line.text()).matches())) {
      command(line);
      return;
    }
    if (first == ':') {
      checkIndent(line, raw);
      declare(line);
      return;
    }
    String text = line.text();
    if (loaded && ELISION.matcher(text).matches()) {
      loseLines();
    } else if (first == '#') {
      if (table == null || raw.start() == line.start()) {
        ruleset.comment(line);
      }
      checkIndent(line, raw);
    } else if (first == '*') {
      checkIndent(line, raw);
      open(line);
    } else if (text.equals("COMMIT")) {
      commit(line, raw);
    } else if (Placeholders.isTemplateLine(text)) {
      loseLines();
    } else {
      stray(line);
    }
  }

  private void loseLines() {
    linesMissing = true;
    ruleset.showsAllTables = false;
    if (table != null) {
      table.partial = true;
    }
  }

  private void stray(Span line) {
    if (table != null) {
      table.lastLine = line;
      if (loaded) {
        loseLines();
      }
    }
    throw RejectedLine.of(
        Word.at(line),
        "a table, chain, rule or COMMIT"
            + Prose.suggestion(line.text(), List.of("COMMIT"))
            + lookalike(line));
  }

  private static String lookalike(Span line) {
    return line.text().chars().anyMatch(c -> "\u00a0\u2013\u2014\u201c\u201d".indexOf(c) >= 0)
        ? "; the line holds a non-breaking space, curly quote or long dash, which iptables does not"
            + " read as the plain one"
        : "";
  }

  private void checkIndent(Span line, Span raw) {
    if (line.start() > raw.start() && source.text().charAt(raw.start()) != '\ufeff') {
      once(line, "iptables-restore refuses blanks before a table, chain, comment or COMMIT");
    }
  }

  private void open(Span line) {
    close(Optional.empty());
    List<Word> words = line.part(1, line.length()).words();
    Word name = words.isEmpty() ? Word.at(line) : words.get(0);
    skipping = true;
    TableKind kind =
        TableKind.named(name.text())
            .orElseThrow(
                () -> RejectedLine.of(name, "a table: raw, mangle, nat, filter and security are"));
    skipping = false;
    headless = false;
    table = new TableDraft(kind, line, output.filtered, ruleset.problems);
  }

  private TableDraft current(Span line) {
    if (table == null) {
      int end = loaded ? source.text().indexOf("\n*", line.start()) : -1;
      once(line, "iptables-restore needs a line such as *filter before this one");
      TableKind kind =
          output.table.orElseGet(
              () ->
                  TableGuess.of(
                      source
                          .text()
                          .substring(
                              line.start(),
                              end < 0
                                  ? Math.min(source.text().length(), line.start() + 100_000)
                                  : end)));
      // Only a listing that starts with a policy is whole: others lost their start, or show a
      // chain.
      linesMissing |= !line.text().startsWith("-P") && !output.oneChain;
      headless = true;
      ruleset.showsAllTables = false;
      table =
          new TableDraft(
              kind, line, output.filtered || output.oneChain || linesMissing, ruleset.problems);
    }
    table.lastLine = line;
    return table;
  }

  private void declare(Span line) {
    if (skipping) {
      return;
    }
    TableDraft draft = current(line);
    int nameEnd = line.length() - NO_POLICY.length();
    if (nameEnd > 1 && line.source().text().startsWith(NO_POLICY, line.start() + nameEnd)) {
      // A large dump has tens of thousands of these.
      Word name = Word.at(line.part(1, nameEnd));
      if (name.text().indexOf(' ') < 0 && name.text().indexOf('\t') < 0) {
        draft.declare(name, line);
        return;
      }
    }
    List<Word> words = Placeholders.join(line.part(1, line.length()).words());
    if (words.size() < 2) {
      words.forEach(name -> draft.declare(name, line));
      throw new RejectedLine(
          line, "a chain's line needs a name and a policy or '-'" + lookalike(line));
    }
    ChainDraft chain = draft.declare(words.get(0), line);
    // The nft backend passes over a policy on a user's chain.
    if (!words.get(1).is("-") && draft.kind.hookOf(chain.name).isPresent()) {
      draft.setPolicy(chain, words.get(1), line);
      if (words.size() > 2) {
        chain.counters = Values.counters(words.get(2).text());
        if (chain.counters.isEmpty()) {
          throw RejectedLine.of(words.get(2), "a pair of counters such as [0:0]");
        }
      }
    } else if (!words.get(1).is("-")) {
      ruleset.problems.add(
          Problem.warning(
              words.get(1).span(),
              Prose.quote(chain.name)
                  + " is not built into the "
                  + draft.kind
                  + " table, so iptables-nft ignores this policy and iptables-legacy refuses it"));
    }
  }

  private void command(Span line) {
    if (skipping) {
      return;
    }
    TableDraft draft = current(line);
    boolean hasShape = !beyondAscii.get(lineIndex) && shape.take(line);
    if (hasShape && draft.appendIfKnown(shape, line, lineIndex)) {
      return;
    }
    LineRule rule = LineRule.saved(line);
    int problemsBefore = ruleset.problems.size();
    RuleLine read = rule.read();
    String cause = read.problems().isEmpty() ? "" : lookalike(line);
    if (cause.isEmpty()) {
      ruleset.note(read);
    } else {
      Problem problem = read.problems().get(0);
      ruleset.problems.add(
          new Problem(problem.severity(), problem.span(), problem.message() + cause));
    }
    if (read.command().isPresent()) {
      draft.run(read.command().get(), read, rule);
      if (hasShape && ruleset.problems.size() == problemsBefore) {
        draft.learn(shape, read);
      }
    } else if (read.problems().isEmpty()) {
      throw new RejectedLine(line, "a rule needs a command such as -A");
    }
  }

  private void commit(Span line, Span raw) {
    checkIndent(line, raw);
    if (line.end() < raw.end() && source.text().charAt(line.end()) != '\r') {
      once(raw, "iptables-restore refuses blanks after COMMIT");
    } else if (!loaded && line.end() == source.text().length()) {
      ruleset.problems.add(
          Problem.warning(line, "iptables-legacy refuses a COMMIT that no line feed follows"));
    }
    if (table == null && !skipping) {
      once(line, "no table is open for this COMMIT");
    } else if (table != null) {
      table.lastLine = line;
    }
    skipping = false;
    close(Optional.of(line));
  }

  private void close(Optional<Span> commit) {
    if (table == null) {
      return;
    }
    if (commit.isEmpty() && !headless) {
      if (loaded) {
        loseLines();
      } else {
        ruleset.problems.add(
            Problem.error(
                table.span,
                "the "
                    + table.kind
                    + " table has no COMMIT, so iptables-restore does not load it"));
      }
    }
    boolean allRules = !linesMissing && !output.filtered;
    ruleset.tables.add(table.finish(commit, allRules && !table.partial, allRules));
    table = null;
    linesMissing = false;
  }
}
