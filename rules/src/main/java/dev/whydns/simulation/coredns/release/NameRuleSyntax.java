package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Version;
import dev.whydns.text.Prose;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The arguments of {@code rewrite name}: a way to match, two names, and rules for the answer. */
final class NameRuleSyntax {
  private static final Set<String> MATCHES = DnsWords.words("exact prefix suffix substring regex");
  private static final int ANSWER_RULES = 3;

  private NameRuleSyntax() {}

  static Optional<Mismatch> check(List<SetupWord> words, Version release) {
    if (words.size() < 2) {
      return Optional.of(Mismatch.missing(words, "a name and its replacement"));
    }
    String match = words.size() == 2 ? "exact" : words.get(0).text().toLowerCase(Locale.ROOT);
    if (!MATCHES.contains(match)) {
      return Optional.of(
          Mismatch.wrong(words, 0, "exact, prefix, suffix, substring or regex before two names"));
    }
    return question(words, match, release).or(() -> answers(words, match, release));
  }

  private static Optional<Mismatch> question(List<SetupWord> words, String match, Version release) {
    int from = words.size() == 2 ? 0 : 1;
    if (match.equals("regex")) {
      return substitution(words, from, from + 1, release);
    }
    // An exact rule compiles its replacement, to rewrite the answer back.
    return match.equals("exact") && release.isAtLeast(1, 2, 5)
        ? substitution(words, from + 1, from, release)
        : Optional.empty();
  }

  private static Optional<Mismatch> answers(List<SetupWord> words, String match, Version release) {
    boolean modern = release.isAtLeast(1, 8, 4);
    if (words.size() > ANSWER_RULES && !modern && !match.equals("regex")) {
      return Optional.of(new Mismatch(ANSWER_RULES, "can rewrite the answer only in a regex rule"));
    }
    List<String> fields =
        modern
            ? List.of("auto", "name", "value")
            : release.isAtLeast(1, 8, 2) ? List.of("name", "value") : List.of("name");
    Set<String> seen = new HashSet<>();
    int at = ANSWER_RULES;
    while (at < words.size()) {
      if (!seen.isEmpty() && !release.isAtLeast(1, 8, 2)) {
        return Optional.of(Mismatch.extra(words, at));
      }
      if (words.get(at).is("answer")) {
        at++;
      } else if (seen.isEmpty() || !modern) {
        return Optional.of(Mismatch.extra(words, at));
      }
      String expected = String.join(" or ", fields) + " after answer";
      if (at == words.size()) {
        return Optional.of(Mismatch.missing(words, expected));
      }
      String field = modern ? words.get(at).text() : words.get(at).text().toLowerCase(Locale.ROOT);
      if (!fields.contains(field)) {
        return Optional.of(Mismatch.wrong(words, at, expected));
      }
      seen.add(field);
      if (seen.contains("auto") && seen.contains("name")) {
        return Optional.of(new Mismatch(at, "cannot have both 'answer auto' and 'answer name'"));
      }
      at++;
      if (!field.equals("auto")) {
        Optional<Mismatch> mismatch = substitution(words, at, at + 1, release);
        if (mismatch.isPresent()) {
          return mismatch;
        }
        at += 2;
      }
    }
    return Optional.empty();
  }

  private static Optional<Mismatch> substitution(
      List<SetupWord> words, int pattern, int replacement, Version release) {
    if (Math.max(pattern, replacement) >= words.size()) {
      return Optional.of(Mismatch.missing(words, "a regular expression and its replacement"));
    }
    String text = words.get(replacement).text();
    // CoreDNS counts the distinct references, {0} among them, and not the highest.
    long references =
        release.isAtLeast(1, 2, 5) && text.contains("{")
            ? IntStream.rangeClosed(0, 100).filter(n -> text.contains("{" + n + "}")).count()
            : 0;
    String expression = words.get(pattern).text();
    return RegexSyntax.fault(expression, (int) references, release)
        .map(
            fault ->
                new Mismatch(
                    pattern,
                    "cannot use "
                        + Prose.quote(expression)
                        + " as a regular expression: "
                        + fault));
  }
}
