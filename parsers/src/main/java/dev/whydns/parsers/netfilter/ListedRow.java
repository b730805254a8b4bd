package dev.whydns.parsers.netfilter;

import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Reads a row of {@code iptables -L}, given the columns that its heading names. */
record ListedRow(boolean numbered, boolean verbose, String chain)
    implements Function<Span, RuleLine> {
  private static final Set<String> FRAGMENT_COLUMN = Set.of("--", "-f", "!f");
  private static final Set<String> EVERYTHING =
      Set.of("*", "any", "anywhere", "0.0.0.0/0", "::/0", "all", "0", "--");

  @Override
  public RuleLine apply(Span line) {
    Deque<Word> row = new ArrayDeque<>(line.words());
    List<Word> words = new ArrayList<>();
    if (numbered) {
      next(row, line);
    }
    if (verbose) {
      words.add(new Word("[" + count(next(row, line)) + ":" + count(next(row, line)) + "]", line));
    }
    Word first = next(row, line);
    boolean hasTarget = !isProtocol(first) || (!row.isEmpty() && isProtocol(row.getFirst()));
    column("-p", hasTarget ? next(row, line) : first, words);
    // Before 1.8.9, ip6tables leaves this column blank.
    if (!row.isEmpty() && FRAGMENT_COLUMN.contains(row.getFirst().text())) {
      Word fragment = row.removeFirst();
      if (!fragment.is("--")) {
        (fragment.is("!f") ? List.of("!", "-f") : List.of("-f"))
            .forEach(text -> words.add(new Word(text, fragment.span())));
      }
    }
    if (verbose) {
      column("-i", next(row, line), words);
      column("-o", next(row, line), words);
    } else if (!chain.startsWith("KUBE-") && !first.text().startsWith("KUBE-")) {
      // Without -v the interfaces are left out. kube-proxy's rules name none.
      words.add(new Word("-munlisted", line));
    }
    column("-s", next(row, line), words);
    column("-d", next(row, line), words);
    List<Word> target = new ArrayList<>();
    if (hasTarget) {
      target.add(
          new Word(row.stream().anyMatch(word -> word.is("[goto]")) ? "-g" : "-j", first.span()));
      target.add(first);
    }
    if (!row.isEmpty()) {
      ListedOptions.read(
          row.getFirst().span().through(line), hasTarget ? first.text() : "", words, target);
    }
    words.addAll(target);
    return RuleLineReader.read(line, words);
  }

  private static boolean isProtocol(Word word) {
    return Values.isProtocol(word.text().replace("!", ""));
  }

  private static Word next(Deque<Word> row, Span line) {
    if (row.isEmpty()) {
      throw RejectedLine.of(Word.at(line), "a whole row of iptables -L");
    }
    return row.removeFirst();
  }

  private static void column(String flag, Word value, List<Word> words) {
    boolean negated = value.text().startsWith("!");
    if (negated) {
      words.add(value.part(0, 1));
    }
    if (!EVERYTHING.contains(value.text())) {
      String text = value.text().substring(negated ? 1 : 0);
      words.add(new Word(flag, value.span()));
      words.add(
          new Word(
              flag.equals("-s") || flag.equals("-d")
                  ? text.replace("localhost/", "127.0.0.0/")
                  : text,
              value.span()));
    }
  }

  /** Without -x, large counts are rounded to thousands, millions and so on. */
  static String count(Word word) {
    String text = word.text();
    int power = "KMGT".indexOf(text.charAt(text.length() - 1)) + 1;
    return power == 0 ? text : text.substring(0, text.length() - 1) + "000".repeat(power);
  }
}
