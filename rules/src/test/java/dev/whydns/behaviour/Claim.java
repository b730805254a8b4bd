package dev.whydns.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One part of an answer, as a case states it or as whydns gives it. A case states every head in
 * full, and only those details that it is about.
 *
 * @param details lines that each start with a keyword, such as "assumes current-glibc"
 */
record Claim(String head, List<String> details) {
  static final Claim NOTHING = new Claim("nothing");

  private static final int LONGEST_QUOTE = 60;
  private static final Set<String> KEYWORDS =
      Set.of(
          "about",
          "assumes",
          "at",
          "breaks",
          "cause",
          "cites",
          "edit",
          "ends",
          "explains",
          "fact",
          "fix",
          "needs",
          "says",
          "step",
          "worst");

  Claim(String head) {
    this(head, new ArrayList<>());
  }

  /** Reads an answer: a line that starts with "= " is a head, and the others are its details. */
  static List<Claim> statedIn(List<String> lines) {
    List<Claim> claims = new ArrayList<>();
    for (String line : lines) {
      if (line.startsWith("= ")) {
        claims.add(new Claim(line.substring("= ".length())));
      } else {
        assertThat(claims).as("a head above '%s'", line).isNotEmpty();
        claims.get(claims.size() - 1).details.add(line.strip());
      }
    }
    return claims;
  }

  Claim with(String keyword, Object text) {
    details.add(keyword + " " + text);
    return this;
  }

  Claim withEach(String keyword, Stream<?> texts) {
    texts.forEach(text -> with(keyword, text));
    return this;
  }

  /** Fails unless what was given has exactly the stated heads, and each stated detail holds. */
  static void verify(List<Claim> stated, List<Claim> given, String where) {
    assertThat(given.stream().map(Claim::head))
        .as(where)
        .containsExactlyElementsOf(stated.stream().map(Claim::head).toList());
    for (int at = 0; at < stated.size(); at++) {
      Claim actual = given.get(at);
      for (String detail : stated.get(at).details) {
        boolean denied = detail.startsWith("no ");
        assertThat(actual.has(denied ? detail.substring("no ".length()) : detail))
            .withFailMessage(
                "%s: '%s' is not true of%n= %s%n  %s",
                where, detail, actual.head, String.join("\n  ", actual.details))
            .isEqualTo(!denied);
      }
    }
  }

  /** Looks for a detail with this keyword that holds this text, as whole words. */
  private boolean has(String stated) {
    String[] parts = stated.split(" ", 2);
    assertThat(parts[0]).as("the keyword of '%s'", stated).isIn(KEYWORDS);
    String text = parts.length == 1 ? "" : "(.*\\W)?" + Pattern.quote(parts[1]) + "(?!\\w)";
    Pattern wanted = Pattern.compile(parts[0] + " " + text, Pattern.DOTALL);
    return details.stream().anyMatch(detail -> wanted.matcher(detail).lookingAt());
  }

  /**
   * Quotes the line on which a span starts. Cases cite text, not line numbers, so they can grow.
   */
  static String lineOf(Span span) {
    return quoted(span.wholeLine().text().strip().lines().findFirst().orElse(""));
  }

  static String quoted(Span span) {
    return quoted(span.text());
  }

  private static String quoted(String raw) {
    String text = Printable.of(raw.strip().replaceAll("[ \\t\\n]+", " "));
    return "`"
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + "`";
  }
}
