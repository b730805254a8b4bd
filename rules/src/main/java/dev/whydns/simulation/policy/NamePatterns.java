package dev.whydns.simulation.policy;

import com.google.common.base.Splitter;
import dev.whydns.net.DomainName;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Matches names against the patterns of Cilium's DNS rules, in which a star stays within a label.
 */
final class NamePatterns {
  private NamePatterns() {}

  static boolean matches(String pattern, DomainName name) {
    String text = pattern.strip().toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    if (text.matches("\\*++")) {
      return true;
    }
    boolean anyDepth = text.startsWith("**.");
    List<String> wanted = Splitter.on('.').splitToList(text);
    List<String> labels = name.labels();
    int extra = labels.size() - wanted.size();
    return (extra == 0 || (anyDepth && extra > 0))
        && IntStream.range(0, wanted.size())
            .allMatch(at -> fits(wanted.get(at), labels.get(extra + at).toLowerCase(Locale.ROOT)));
  }

  private static boolean fits(String pattern, String label) {
    List<String> pieces = Splitter.on('*').splitToList(pattern);
    if (pieces.size() == 1 || !label.startsWith(pieces.get(0))) {
      return label.equals(pattern);
    }
    int at = pieces.get(0).length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      at = label.indexOf(piece, at);
      if (at < 0) {
        return false;
      }
      at += piece.length();
    }
    return label.substring(at).endsWith(pieces.get(pieces.size() - 1));
  }
}
