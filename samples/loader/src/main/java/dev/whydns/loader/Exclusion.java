package dev.whydns.loader;

import dev.whydns.text.Prose;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A pattern of paths to leave out, with the meaning that it has in a .gitignore. */
final class Exclusion {
  private static final Pattern NOT_ASCII = Pattern.compile("[^ -~]");

  private final PathMatcher matcher;

  /**
   * @throws IllegalArgumentException if the pattern is malformed
   */
  Exclusion(String pattern) {
    String trimmed = pattern.replaceFirst("/+$", "");
    String plain = trimmed.replaceFirst("^(?:\\.?/)+", "");
    if (plain.isEmpty() || plain.startsWith("!")) {
      throw new IllegalArgumentException(Prose.quote(pattern) + " names nothing to exclude");
    }
    // In a glob of Java's, "/**/" stands for at least one folder.
    String glob = (trimmed.contains("/") ? "/" : "/**/") + plain;
    try {
      matcher =
          FileSystems.getDefault()
              .getPathMatcher("glob:" + inAscii(glob).replace("/**/", "{/,/**/}") + "{,/**}");
    } catch (PatternSyntaxException malformed) {
      throw new IllegalArgumentException(
          Prose.quote(pattern) + " is no pattern of paths: " + malformed.getDescription());
    }
  }

  /** Tells whether a relative path, or a folder above it, is left out. */
  boolean covers(String path) {
    return matcher.matches(Path.of("/" + inAscii(path)));
  }

  /** Any locale can make a path of this. */
  private static String inAscii(String text) {
    return NOT_ASCII.matcher(text).replaceAll(found -> "%" + found.group().codePointAt(0));
  }
}
