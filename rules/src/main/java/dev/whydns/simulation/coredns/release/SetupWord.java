package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Word;

/**
 * A word as a plugin's set-up receives it, braces included.
 *
 * @param unknown whether it stands for text that was not supplied
 */
record SetupWord(Word word, boolean startsLine, boolean unknown) {
  String text() {
    return word.text();
  }

  boolean is(String text) {
    return word.is(text);
  }
}
