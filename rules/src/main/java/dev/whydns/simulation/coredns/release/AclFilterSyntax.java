package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Version;
import java.util.List;
import java.util.Optional;

/** The {@code type} and {@code net} sections that follow an action of the acl plugin. */
final class AclFilterSyntax {
  private AclFilterSyntax() {}

  static Optional<Mismatch> check(List<SetupWord> words, Version release) {
    int at = 0;
    while (at < words.size()) {
      if (!opensSection(words.get(at))) {
        return Optional.of(Mismatch.wrong(words, at, "type or net"));
      }
      boolean types = words.get(at).text().equalsIgnoreCase("type");
      String expected = types ? "a record type such as AAAA" : "an IP address or range";
      int first = ++at;
      // What follows a star in its section is not read.
      for (boolean all = false; at < words.size() && !opensSection(words.get(at)); at++) {
        String text = words.get(at).text();
        all |= text.equals("*");
        if (!all && !(types ? DnsWords.isType(text, release) : isNetwork(text, release))) {
          return Optional.of(Mismatch.wrong(words, at, expected));
        }
      }
      if (at == first) {
        return Optional.of(
            new Mismatch(at, "needs " + expected + " after " + words.get(at - 1).text()));
      }
    }
    return Optional.empty();
  }

  private static boolean isNetwork(String text, Version release) {
    return Addresses.isAddress(text, release) || Addresses.isRange(text, release);
  }

  private static boolean opensSection(SetupWord word) {
    return word.text().equalsIgnoreCase("type") || word.text().equalsIgnoreCase("net");
  }
}
