package dev.whydns.source;

import java.util.Locale;

/** Something of which whydns reads or follows only so much. {@link Limits} holds the values. */
public enum Limit {
  /** The characters of one source, and the bytes of one file. */
  SOURCE_SIZE(256 << 20, 1 << 30),
  /** The characters of one line. A whole JSON document may stand on one. */
  LINE_LENGTH(16 << 20, 1 << 30),
  /** The levels of a YAML or JSON document, or of an nftables ruleset. */
  NESTING(100, 1_000),
  /** The imports that one Corefile carries out, or the includes of one nftables file. */
  IMPORTS(10_000, 1_000_000),
  /** The values that the aliases of one YAML document stand for. */
  YAML_ALIASES(200_000, Integer.MAX_VALUE),
  /** The members of one archive. */
  ARCHIVE_ENTRIES(1_000_000, Integer.MAX_VALUE),
  /** The ways of one packet through a firewall, counted at each rule that they meet. */
  TRACE_BRANCHES(2_000_000, Integer.MAX_VALUE),
  /** The words of one nftables ruleset, with its includes, variables and sets written out. */
  RULESET_SIZE(10_000_000, Integer.MAX_VALUE);

  final int standard;

  /** Above this, a stack or an array would overflow. */
  final int ceiling;

  Limit(int standard, int ceiling) {
    this.standard = standard;
    this.ceiling = ceiling;
  }

  /** Returns the name that messages and the command line use, such as {@code source-size}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
