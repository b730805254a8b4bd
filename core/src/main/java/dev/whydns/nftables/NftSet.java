package dev.whydns.nftables;

import dev.whydns.source.Span;
import java.util.List;

/** A named set or map. The rules that use it hold its elements as typed conditions. */
public interface NftSet {
  /** Returns the name that rules use after {@code @}. */
  String name();

  /** Returns the words that first name the set. */
  Span span();

  /** Returns each element as it is written, with what it maps to. */
  List<Span> elements();

  /** Tells whether these are all elements. Those of a dynamic set change with the traffic. */
  boolean showsAllElements();
}
