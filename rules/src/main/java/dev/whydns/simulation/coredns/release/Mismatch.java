package dev.whydns.simulation.coredns.release;

import dev.whydns.text.Prose;
import java.util.List;

/**
 * Why a list of arguments is refused.
 *
 * @param index the argument to blame, which is past the last if one is missing
 * @param complaint the rest of a sentence that starts with the setting's name
 */
record Mismatch(int index, String complaint) {
  static Mismatch missing(List<SetupWord> arguments, String expected) {
    return new Mismatch(arguments.size(), "needs " + expected);
  }

  static Mismatch wrong(List<SetupWord> arguments, int index, String expected) {
    return new Mismatch(
        index, "needs " + expected + ", not " + Prose.quote(arguments.get(index).text()));
  }

  static Mismatch extra(List<SetupWord> arguments, int index) {
    String argument = Prose.quote(arguments.get(index).text());
    return new Mismatch(
        index,
        index == 0
            ? "takes no arguments, but has " + argument
            : "has an extra argument, " + argument);
  }
}
