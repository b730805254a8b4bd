package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Version;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The row that accepts a line's arguments, or the mismatch of the row that comes nearest. */
record LineMatch(Optional<SyntaxRow> row, Optional<Mismatch> mismatch) {
  static LineMatch of(List<SyntaxRow> rows, List<SetupWord> arguments, Version release) {
    List<Mismatch> mismatches = new ArrayList<>();
    for (SyntaxRow row : rows) {
      Optional<Mismatch> mismatch =
          row.check(arguments, release).filter(found -> stands(found, row, arguments));
      if (mismatch.isEmpty()) {
        return new LineMatch(Optional.of(row), Optional.empty());
      }
      mismatches.add(mismatch.get());
    }
    // Among equals, a later row is the fuller form and says what the word should have been.
    Collections.reverse(mismatches);
    return new LineMatch(
        Optional.empty(), mismatches.stream().max(Comparator.comparingInt(Mismatch::index)));
  }

  /** An unknown word may become any number of words, so nothing from it on can be judged. */
  private static boolean stands(Mismatch mismatch, SyntaxRow row, List<SetupWord> arguments) {
    if (row.arguments().stream().anyMatch(Argument::isTemplate) && !arguments.isEmpty()) {
      // Helm escapes a template's braces with quotes, which cut the line in the wrong places.
      return arguments.stream()
          .noneMatch(word -> word.text().contains("{{\"") || word.text().endsWith("{{ "));
    }
    return arguments.stream().limit(mismatch.index() + 1L).noneMatch(SetupWord::unknown);
  }
}
