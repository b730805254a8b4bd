package dev.whydns.view;

import dev.whydns.net.DomainName;
import java.util.List;
import java.util.Set;

/**
 * What the look of a name says about who can answer for it. Rules use it only for what they call
 * likely.
 */
public final class NameKinds {
  private static final Set<String> PRIVATE_ENDINGS =
      Set.of(
          "internal",
          "local",
          "lan",
          "corp",
          "home",
          "intranet",
          "intra",
          "private",
          "priv",
          "lxd",
          "incus",
          "consul",
          "mesos",
          "docker",
          "test",
          "svc",
          "vpn",
          "loc");
  private static final Set<String> PRIVATE_LABELS =
      Set.of("corp", "internal", "intra", "intranet", "int", "ad", "lan", "priv", "private", "vpn");
  private static final Set<String> PUBLIC_ENDINGS =
      Set.of("com", "net", "org", "edu", "gov", "info", "biz", "cloud", "example");
  private static final DomainName HOME = DomainName.of("home.arpa");

  private NameKinds() {}

  /** Tells whether a name is of a kind that public resolvers do not hold. */
  public static boolean looksPrivate(DomainName name) {
    List<String> labels = name.labels();
    return !labels.isEmpty()
        && (name.isIn(HOME)
            || PRIVATE_ENDINGS.contains(labels.get(labels.size() - 1))
            || labels.subList(0, labels.size() - 1).stream().anyMatch(PRIVATE_LABELS::contains));
  }

  /**
   * Tells whether a name seems complete as it stands, such as github.com, and not short for
   * another.
   */
  public static boolean looksComplete(DomainName name) {
    List<String> labels = name.labels();
    String last = labels.isEmpty() ? "" : labels.get(labels.size() - 1);
    return labels.size() > 1
        && (PUBLIC_ENDINGS.contains(last)
            || (last.matches("[a-z]{2}") && !last.matches("db|qa|ns")));
  }
}
