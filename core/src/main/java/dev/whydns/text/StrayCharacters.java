package dev.whydns.text;

import java.util.Optional;

/**
 * Names the characters that editors and web pages slip into a file, and that a reader cannot see.
 */
public final class StrayCharacters {
  private StrayCharacters() {}

  /** Describes the first such character in a text, as in "a byte order mark". */
  public static Optional<String> in(String text) {
    return text.chars().mapToObj(StrayCharacters::describe).flatMap(Optional::stream).findFirst();
  }

  private static Optional<String> describe(int c) {
    return Optional.ofNullable(
        switch (c) {
          case '\r' -> "a carriage return (Windows line ending)";
          case 0xfeff -> "a byte order mark";
          case 0xa0, 0x2007, 0x202f -> "a non-breaking space";
          case 0x200b, 0x200c, 0x200d, 0x2060 -> "a zero-width character";
          case 0x2018, 0x2019, 0x201c, 0x201d -> "a curly quote";
          case 0x2010, 0x2011, 0x2013, 0x2014 -> "a typographic dash";
          default -> null;
        });
  }

  /** Returns a text with blanks for those that only look it, and without invisible characters. */
  public static String without(String text) {
    return text.replaceAll("\\p{Zs}", " ").replaceAll("\\p{Cf}", "");
  }
}
