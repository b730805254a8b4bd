package dev.whydns.text;

import com.google.common.base.CharMatcher;
import java.util.Locale;

/** Keeps text from the input from acting on a terminal or a shell. */
public final class Printable {
  private static final CharMatcher SHELL_SAFE =
      CharMatcher.forPredicate(
          c ->
              (c >= 'a' && c <= 'z')
                  || (c >= '+' && c <= ':')
                  || (c >= '@' && c <= 'Z')
                  || "_%=".indexOf(c) >= 0);

  private Printable() {}

  /** Spells out control and invisible characters. */
  public static String of(String text) {
    if (isPlainAscii(text)) {
      return text;
    }
    StringBuilder out = new StringBuilder(text.length());
    text.codePoints().forEach(c -> out.append(spell(c)));
    return out.toString();
  }

  /** Quotes a word so that a shell passes it on unchanged. */
  public static String shellWord(String word) {
    return !word.isEmpty() && SHELL_SAFE.matchesAllOf(word)
        ? word
        : "'" + word.replace("'", "'\\''") + "'";
  }

  private static String spell(int c) {
    if (c == '\r') {
      return "\\r";
    }
    if (c == '\t' || c == ' ') {
      return " ";
    }
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.SPACE_SEPARATOR,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          String.format(Locale.ROOT, "<U+%04X>", c);
      default -> Character.toString(c);
    };
  }

  private static boolean isPlainAscii(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) < ' ' || text.charAt(at) > '~') {
        return false;
      }
    }
    return true;
  }
}
