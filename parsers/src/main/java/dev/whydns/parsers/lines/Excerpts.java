package dev.whydns.parsers.lines;

import dev.whydns.source.Source;

/** Tells a part of a file from the whole. */
public final class Excerpts {
  private Excerpts() {}

  /** Whether lines other than blank ones and comments may be missing, here or in an outer text. */
  public static boolean isAbridged(Source text) {
    return !text.wouldShow("}") || text.parent().filter(Excerpts::isAbridged).isPresent();
  }
}
