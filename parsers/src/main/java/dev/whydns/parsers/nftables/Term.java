package dev.whydns.parsers.nftables;

import dev.whydns.netfilter.Target;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** An expression as it is written. What a symbol means depends on what it is compared with. */
sealed interface Term {
  /** Text that is not known, or not understood. */
  record Opaque() implements Term {}

  /** A number, address or name. */
  record Symbol(String text) implements Term {}

  /** Something that is read from the packet, by its words: {@code ip saddr}, {@code ct state}. */
  record Property(String words) implements Term {}

  /** Two terms around a sign: a range, a prefix, or an operation on bits. */
  record Binary(String sign, Term left, Term right) implements Term {}

  /** {@code a . b}. */
  record Concatenation(List<Term> parts) implements Term {}

  /** {@code @name}. */
  record SetName(String name) implements Term {}

  /** The content of a set or map. */
  record Elements(List<Element> elements, boolean whole) implements Term {}

  /** {@code key map { ... }}. */
  record Mapped(Term key, Term map) implements Term {}

  /** {@code accept}, {@code jump chain} and their like. */
  record Decision(Target target) implements Term {}

  record Element(Term key, Optional<Term> data, Span span) {}

  /** Returns the parts of a concatenation, or else the term alone. */
  default List<Term> parts() {
    return List.of(this);
  }
}
