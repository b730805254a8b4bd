package dev.whydns.simulation.coredns;

import dev.whydns.text.Numbers;
import dev.whydns.view.SampleNames;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes up a text that a regular expression is likely to match. The caller checks that it does. */
final class RegexSample {

  private static final int LONGEST_PATTERN = 2000;
  private static final int LARGEST_PROGRAM = 100_000;
  private static final int MOST_GROUPS = 100;
  private static final int LONGEST_NAME = 255;
  private static final Pattern COUNT = Pattern.compile("\\{(\\d{1,4})(?:,(\\d{0,4}))?\\}");
  private static final Pattern GROUP_HEAD =
      Pattern.compile("\\?(?:P?<\\w{1,100}>|[a-zA-Z-]{0,8}:?)");

  private final String pattern;
  private int at;
  private long size;

  private RegexSample(String pattern) {
    this.pattern = pattern;
  }

  static String of(String pattern) {
    return new RegexSample(pattern).alternatives();
  }

  /** RE2/J spells out counted repeats, so nested ones could fill the memory. */
  static boolean isModest(String pattern) {
    if (pattern.length() > LONGEST_PATTERN
        || pattern.chars().filter(c -> c == '(').count() > MOST_GROUPS) {
      return false;
    }
    RegexSample reader = new RegexSample(pattern);
    reader.alternatives();
    return reader.size < LARGEST_PROGRAM;
  }

  private String alternatives() {
    String first = sequence();
    while (take('|')) {
      sequence();
    }
    return first;
  }

  private String sequence() {
    StringBuilder text = new StringBuilder();
    while (at < pattern.length() && pattern.charAt(at) != '|' && pattern.charAt(at) != ')') {
      long before = size++;
      boolean anything = pattern.startsWith(".*", at) || pattern.startsWith(".+", at);
      String atom = atom();
      Matcher count = COUNT.matcher(pattern).region(at, pattern.length());
      if (count.lookingAt()) {
        at = count.end();
        int least = Math.max(1, Integer.parseInt(count.group(1)));
        size =
            Math.min(
                LARGEST_PROGRAM,
                before
                    + (size - before)
                        * Math.max(least, Numbers.leading(Objects.toString(count.group(2), ""))));
        atom = atom.repeat(Math.min(least, LONGEST_NAME));
      }
      while (at < pattern.length() && "*+?".indexOf(pattern.charAt(at)) >= 0) {
        at++;
      }
      text.append(anything ? SampleNames.LABEL : atom);
      text.setLength(Math.min(text.length(), LONGEST_NAME));
    }
    return text.toString();
  }

  private String atom() {
    char c = pattern.charAt(at++);
    return switch (c) {
      case '^', '$' -> "";
      case '(' -> group();
      case '[' -> member();
      case '\\' -> at == pattern.length() ? "" : escaped(pattern.charAt(at++));
      default -> String.valueOf(c);
    };
  }

  private String group() {
    Matcher head = GROUP_HEAD.matcher(pattern).region(at, pattern.length());
    at = head.lookingAt() ? head.end() : at;
    String text = alternatives();
    take(')');
    return text;
  }

  private String member() {
    int start = at;
    while (at < pattern.length() && (pattern.charAt(at) != ']' || at == start)) {
      at =
          pattern.startsWith("[:", at) && pattern.indexOf(":]", at) > 0
              ? pattern.indexOf(":]", at) + 2
              : at + (pattern.charAt(at) == '\\' ? 2 : 1);
    }
    at = Math.min(at, pattern.length());
    String members = pattern.substring(start, at);
    take(']');
    if (members.isEmpty()
        || members.startsWith("^")
        || members.contains("a-z")
        || members.contains("\\w")
        || members.contains("[:al")) {
      return "a";
    }
    return members.contains("0-9") || members.contains("\\d") || members.contains("digit")
        ? "1"
        : members.replace("\\", "").concat("a").substring(0, 1);
  }

  private static String escaped(char c) {
    return switch (c) {
      case 'd' -> "1";
      case 'w', 'S', 'D' -> "a";
      case 'A', 'z', 'b' -> "";
      default -> String.valueOf(c);
    };
  }

  private boolean take(char c) {
    boolean found = at < pattern.length() && pattern.charAt(at) == c;
    at += found ? 1 : 0;
    return found;
  }
}
