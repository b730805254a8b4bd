package dev.whydns.packet;

import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftTable;
import dev.whydns.source.Span;
import java.util.Optional;

/** One thing that happens to a packet. Its {@code toString} says what, in a phrase. */
public interface PacketStep {
  /** The kinds of step. */
  enum Kind {
    /** A rule matches, and the kernel counts the packet for it. */
    MATCHED,
    /** A rule may or may not match. The next step shows if it is taken to. */
    UNDECIDED,
    /** The policy of a built-in chain applies. */
    POLICY,
    /** A table, chain or target is not known. */
    UNKNOWN,
    /** An address or port is rewritten. */
    TRANSLATED,
    /** The routing decision. */
    ROUTED,
    /** A bridge passes the packet on without netfilter. */
    BRIDGED_PAST,
    /** The reply reaches the client by a way that misses the machine. */
    BYPASSED
  }

  /** Returns the kind of step. */
  Kind kind();

  /** Returns the packet of the exchange to which it happens. */
  Leg leg();

  /** Returns the line of the rule, policy or route. */
  Optional<Span> span();

  /** Returns the hook at which it happens. */
  Optional<Hook> hook();

  /** Returns the table in which it happens, or the one that stands where an nftables chain does. */
  Optional<TableKind> table();

  /** Returns the target of the rule that matches, or the policy. */
  Optional<Target> target();

  /** Returns the nftables table in which it happens. */
  default Optional<NftTable> nftTable() {
    return Optional.empty();
  }

  /** Returns the name of the chain that holds the rule or policy. */
  default Optional<String> chain() {
    return Optional.empty();
  }

  /** Returns the name of the built-in or base chain by which the packet entered the table. */
  default Optional<String> baseChain() {
    return Optional.empty();
  }

  /** Returns the element of an nftables map that chose the target. */
  default Optional<Span> element() {
    return Optional.empty();
  }

  /** Returns the rule and route behind a routing decision. */
  default Optional<RoutingDecision> routing() {
    return Optional.empty();
  }
}
