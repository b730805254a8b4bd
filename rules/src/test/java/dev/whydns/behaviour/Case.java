package dev.whydns.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** One behaviour: questions about an input that changes between them, and the answers expected. */
record Case(String title, List<Question> questions) {
  /** Answers each question. Lines that the answer before it had too are only counted. */
  void answer(BiConsumer<Question, List<String>> consumer) {
    Set<String> earlier = Set.of();
    for (Question question : questions) {
      if (question.isStated()) {
        continue;
      }
      List<String> whole =
          question.answer().stream()
              .flatMap(line -> (line + "\n").lines())
              .map(String::stripTrailing)
              .toList();
      consumer.accept(question, abridged(whole, earlier));
      earlier = Set.copyOf(whole);
    }
  }

  void verify() {
    for (Question question : questions) {
      if (question.isStated()) {
        Claim.verify(
            question.stated(), question.claims(), title + ", line " + (question.line() + 1));
      }
    }
    answer(
        (question, answer) ->
            assertThat(String.join("\n", answer))
                .as("%s, line %d", title, question.line() + 1)
                .isEqualTo(String.join("\n", question.expected())));
  }

  private static List<String> abridged(List<String> lines, Set<String> earlier) {
    List<String> shown = new ArrayList<>();
    int alike = 0;
    for (int at = 0; at <= lines.size(); at++) {
      if (at < lines.size() && lines.get(at).startsWith(" ") && earlier.contains(lines.get(at))) {
        alike++;
        continue;
      }
      if (alike > 0) {
        shown.add("  (" + alike + " as above)");
        alike = 0;
      }
      if (at < lines.size()) {
        shown.add(lines.get(at));
      }
    }
    return shown;
  }
}
