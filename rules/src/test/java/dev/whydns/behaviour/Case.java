package dev.whydns.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** One behaviour: questions about an input that changes between them, and the answers expected. */
record Case(String title, List<Question> questions) {
  void verify() {
    for (Question question : questions) {
      String where = title + ", line " + (question.line() + 1);
      if (question.isAboutRendering()) {
        assertThat(question.rendered().lines().map(String::stripTrailing))
            .as(where)
            .containsExactlyElementsOf(question.expected());
      } else {
        Claim.verify(Claim.statedIn(question.expected()), question.claims(), where);
      }
    }
  }
}
