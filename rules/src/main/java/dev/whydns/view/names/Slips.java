package dev.whydns.view.names;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells a mistyped label from another one that is merely alike, where nothing was seen to fail. */
final class Slips {
  private static final int SHORTEST_WORD = 4;

  /** Words that differ by a letter, and that stand side by side in real systems. */
  private static final List<Set<String>> DISTINCT =
      List.of(
          Set.of("mysql", "mssql"),
          Set.of("auth", "oauth", "authn", "authz"),
          Set.of("cart", "card", "chart"),
          Set.of("chat", "chart"),
          Set.of("mail", "main", "email"),
          Set.of("prod", "prom"),
          Set.of("ai", "api"),
          Set.of("r", "ro", "rw"),
          Set.of("db", "pdb", "rdb", "mdb"),
          Set.of("ws", "aws", "wss"),
          Set.of("node", "code"));

  private Slips() {}

  static boolean isSlip(String written, String known) {
    if (written.equals(known) || withoutNumbers(written).equals(withoutNumbers(known))) {
      return false;
    }
    if (written.replaceAll("[-_]", "").equals(known.replace("-", ""))) {
      return true;
    }
    List<String> own = List.of(written.split("-", -1));
    List<String> other = List.of(known.split("-", -1));
    if (own.size() != other.size()) {
      // A letter stands for a hyphen, or the reverse.
      return written.length() == known.length()
          && (differsByOneLetter(written, known) || isSwapped(written, known));
    }
    int[] differing =
        IntStream.range(0, own.size()).filter(at -> !own.get(at).equals(other.get(at))).toArray();
    if (differing.length != 1) {
      return isSwapped(written, known);
    }
    return isSlipInWord(own.get(differing[0]), other.get(differing[0]), own.size() > 1);
  }

  /**
   * Short words, as ai and ui, differ by a letter on purpose. Beside other words a lost letter
   * still shows.
   */
  private static boolean isSlipInWord(String written, String known, boolean amongOthers) {
    if (isSwapped(written, known) || undoubled(written).equals(undoubled(known))) {
      return true;
    }
    // What is left of adservice and aiservice without the common ending is as short.
    String ending = "(?<=.)(?:service|server|svc)$";
    String stem = known.replaceAll(ending, "");
    boolean sameEnding = !stem.equals(known) && written.endsWith(known.substring(stem.length()));
    int length = sameEnding ? stem.length() : known.length();
    return (length >= SHORTEST_WORD || (amongOthers && written.length() != known.length()))
        && DISTINCT.stream().noneMatch(words -> words.contains(written) && words.contains(known))
        && differsByOneLetter(written, known);
  }

  private static boolean differsByOneLetter(String first, String second) {
    int start = Strings.commonPrefix(first, second).length();
    int end = Strings.commonSuffix(first.substring(start), second.substring(start)).length();
    return Math.max(first.length(), second.length()) - start - end <= 1;
  }

  private static boolean isSwapped(String written, String known) {
    int at = Strings.commonPrefix(written, known).length();
    return at + 1 < known.length()
        && written.equals(
            known.substring(0, at)
                + known.charAt(at + 1)
                + known.charAt(at)
                + known.substring(at + 2));
  }

  private static String undoubled(String word) {
    return word.replaceAll("(.)\\1", "$1");
  }

  /** Other numbers make other hosts. */
  static String withoutNumbers(String label) {
    return label.replaceAll("-?\\d++|-[a-z]$", "");
  }
}
