package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Inquiry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A rule's page of the manual, which the build copies from docs/rules into the jar. */
record RulePage(String id, String markdown) {
  /** Returns the ids that have a page, in alphabetical order. */
  static List<String> ids() {
    return Stream.concat(
            WhyDns.rules().stream().map(rule -> rule.id().text()),
            Stream.of(Inquiry.ID.text(), "unused-suppression"))
        .sorted()
        .toList();
  }

  static Optional<RulePage> of(String id) {
    if (!ids().contains(id)) {
      return Optional.empty();
    }
    try (InputStream page = RulePage.class.getResourceAsStream("/rules/" + id + ".md")) {
      return page == null
          ? Optional.empty()
          : Optional.of(new RulePage(id, new String(page.readAllBytes(), UTF_8)));
    } catch (IOException broken) {
      throw new UncheckedIOException(broken);
    }
  }

  /** Returns the sentence under the title. */
  String summary() {
    return markdown.lines().toList().get(2);
  }
}
