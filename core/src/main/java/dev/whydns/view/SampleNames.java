package dev.whydns.view;

import dev.whydns.net.DomainName;

/** The names that are made up to stand for many, so that a whole zone can be traced. */
public final class SampleNames {
  /** The first label of such a name. */
  public static final String LABEL = "any-name";

  private SampleNames() {}

  /** Returns a name in a zone that no part of the configuration mentions. */
  public static DomainName under(DomainName zone) {
    return zone.isRoot() ? View.OUTSIDE_NAME : DomainName.of(LABEL).under(zone);
  }

  public static boolean isSample(DomainName name) {
    return name.absolute().startsWith(LABEL)
        || name.absolute().startsWith(View.OUTSIDE_NAME.absolute());
  }

  /** Tells whether a name has a made-up part anywhere, as it may after a rewrite. */
  public static boolean derivesFromSample(DomainName name) {
    return name.absolute().contains(LABEL);
  }

  /**
   * Returns a name for a message, or what it stands for.
   *
   * @param namesIn the words that go before a zone, such as "names in"
   */
  public static String describe(DomainName name, String namesIn) {
    if (name.equals(View.OUTSIDE_NAME)) {
      return "outside names";
    }
    return isSample(name) && !name.parent().isRoot()
        ? namesIn + " " + name.parent()
        : name.toString();
  }
}
