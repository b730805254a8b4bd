package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.Collection;
import java.util.Optional;

/**
 * What one release says against one line.
 *
 * @param setting the first word of the line: the plugin, or its option
 * @param word the word to blame
 * @param complaint a clause that names the setting and says what is wrong
 * @param correction what the word was probably meant to be
 */
record Objection(
    LineFault.Kind kind, Word setting, Word word, String complaint, Optional<String> correction) {
  Objection(LineFault.Kind kind, Word setting, Word word, String complaint) {
    this(kind, setting, word, complaint, Optional.empty());
  }

  /** Returns this with the nearest of some names as its correction, if one is near. */
  Objection suggesting(Collection<String> known) {
    Optional<String> meant = Prose.nearest(word.text(), known).filter(name -> !word.is(name));
    return new Objection(
        kind, setting, word, complaint + Prose.suggestion(word.text(), known), meant);
  }
}
