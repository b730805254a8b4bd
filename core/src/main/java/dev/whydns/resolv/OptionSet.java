package dev.whydns.resolv;

import static java.util.Objects.requireNonNull;

import dev.whydns.resolv.Dialect.Range;
import dev.whydns.resolv.Dialect.Trait;
import dev.whydns.resolv.Discard.Reason;
import dev.whydns.resolv.Discard.Setting;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Numbers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Collects the {@code options} lines for one reader. */
final class OptionSet {
  private record Options(ResolvLine line, List<Word> words) {}

  private final Dialect dialect;
  private final Consumer<Discard> discards;
  private final List<Options> lines = new ArrayList<>();
  private final Map<String, Word> words = new LinkedHashMap<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<String, Span> spans = new HashMap<>();

  OptionSet(Dialect dialect, Consumer<Discard> discards) {
    this.dialect = dialect;
    this.discards = discards;
  }

  void read(ResolvLine line, List<Word> arguments) {
    lines.add(new Options(line, arguments));
  }

  void finish() {
    boolean first = dialect.has(Trait.FIRST_OPTIONS_LINE_WINS);
    boolean onlyOne = first || dialect.has(Trait.LAST_OPTIONS_LINE_WINS);
    int winner = first ? 0 : lines.size() - 1;
    for (int index = 0; index < lines.size(); index++) {
      Options options = lines.get(index);
      if (onlyOne && index != winner) {
        options
            .words()
            .forEach(
                word ->
                    discards.accept(
                        lose(word, options.line(), Reason.REPLACED)
                            .replacedBy(lines.get(winner).line().span())));
      } else {
        apply(options.line(), options.words());
      }
    }
  }

  private void apply(ResolvLine line, List<Word> arguments) {
    Set<String> seen = new HashSet<>();
    Deque<Word> rest = new ArrayDeque<>(arguments);
    while (!rest.isEmpty()) {
      Word word = rest.removeFirst();
      String text = word.text();
      words.put(text.contains(":") ? text.substring(0, text.indexOf(':')) : text, word);
      if (Placeholders.isIn(text) || dialect.has(Trait.PASSES_OPTIONS_ON)) {
        continue;
      }
      boolean anywhere = dialect.has(Trait.NUMBERS_BY_FIRST_SUBSTRING);
      List<String> names =
          dialect.numbers().keySet().stream()
              .filter(name -> anywhere ? text.contains(name + ":") : text.startsWith(name + ":"))
              .sorted()
              .toList();
      for (String name : names) {
        String value = text.substring(text.indexOf(name + ":") + name.length() + 1);
        // strtol passes over blanks, so glibc understands "ndots: 2".
        if (value.isEmpty()
            && dialect.has(Trait.NUMBERS_AS_STRTOL)
            && !rest.isEmpty()
            && startsWithDigit(rest.getFirst().text())) {
          value = rest.removeFirst().text();
        }
        if (seen.add(name) || !anywhere) {
          setNumber(name, value, word, line);
        }
      }
      if (names.isEmpty()) {
        setFlag(word, line);
      }
      int afterComma = text.indexOf(',') + 1;
      if (afterComma > 0 && afterComma < text.strip().length() && !anywhere) {
        discards.accept(lose(word.part(afterComma, text.length()), line, Reason.AFTER_COMMA));
      }
    }
  }

  private void setNumber(String name, String value, Word word, ResolvLine line) {
    Range range = requireNonNull(dialect.numbers().get(name));
    boolean signed =
        dialect.has(Trait.NUMBERS_AS_STRTOL) && (value.startsWith("-") || value.startsWith("+"));
    String digits = signed ? value.substring(1) : value;
    if (!startsWithDigit(digits) && dialect.has(Trait.BAD_NUMBER_IS_SKIPPED)) {
      discards.accept(lose(word, line, Reason.NOT_A_NUMBER).withNumber(number(name, 0)));
      return;
    }
    int written = Numbers.leading(digits) * (signed && value.startsWith("-") ? -1 : 1);
    // glibc keeps ndots in four bits, so a negative value wraps around.
    int used =
        written < 0 && name.equals("ndots")
            ? written & 15
            : Math.max(range.min(), Math.min(written, range.max()));
    numbers.put(name, used);
    spans.put(name, word.span());
    if (used != written || !startsWithDigit(digits)) {
      discards.accept(
          lose(word, line, startsWithDigit(digits) ? Reason.CAPPED : Reason.NOT_A_NUMBER)
              .withNumber(used));
    }
  }

  private void setFlag(Word word, ResolvLine line) {
    boolean clears = dialect.has(Trait.FLAGS_CAN_BE_CLEARED) && word.text().startsWith("-");
    String text = word.text().substring(clears ? 1 : 0);
    Optional<String> flag =
        dialect.flags().entrySet().stream()
            .filter(
                known ->
                    dialect.has(Trait.FLAGS_MATCH_BY_PREFIX)
                        ? text.startsWith(known.getKey())
                        : text.equals(known.getKey()))
            .max(Comparator.comparingInt(known -> known.getKey().length()))
            .map(known -> known.getValue().toString());
    if (flag.isPresent() && clears) {
      spans.remove(flag.get());
    } else if (flag.isPresent()) {
      spans.put(flag.get(), word.span());
    } else if (!text.isBlank()) {
      discards.accept(lose(word, line, Reason.UNKNOWN_OPTION));
    }
  }

  int number(String name, int otherwise) {
    Range range = dialect.numbers().get(name);
    return range == null ? otherwise : numbers.getOrDefault(name, range.preset());
  }

  Map<String, Span> spans() {
    return Map.copyOf(spans);
  }

  List<Word> words() {
    return List.copyOf(words.values());
  }

  private static boolean startsWithDigit(String text) {
    return !text.isEmpty() && text.charAt(0) >= '0' && text.charAt(0) <= '9';
  }

  private static Discard lose(Word word, ResolvLine line, Reason reason) {
    return new Discard(Setting.OPTION, reason, word, line);
  }
}
