package dev.whydns.nftables;

import dev.whydns.netfilter.Target;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** A list of nftables rules. Packets enter by a base chain, and reach the others by jumps. */
public interface NftChain {
  /** What a base chain may do besides filtering. */
  enum Type {
    FILTER,
    /** It translates, and sees only the first packet of a connection. */
    NAT,
    /** A packet whose mark it changes is routed again. */
    ROUTE
  }

  /** Where and when packets enter a base chain. */
  interface Base {
    /** Returns the type. */
    Type type();

    /** Returns the hook. */
    NftHook hook();

    /** Returns the priority as a number. The lowest comes first. */
    int priority();

    /**
     * Returns the devices of an ingress or egress hook, as {@link
     * dev.whydns.netfilter.Match.Interface} patterns.
     */
    List<String> devices();

    /** Returns the words from {@code type} to the priority. */
    Span span();
  }

  /** Returns the name that jumps use. */
  String name();

  /** Returns the words that first name the chain. */
  Span span();

  /** Returns where packets enter, if this is a base chain. */
  Optional<Base> base();

  /** Returns ACCEPT or DROP, if the text sets a policy. Without one a base chain accepts. */
  Optional<Located<Target.Standard>> policy();

  /** Returns the rules in the order in which the kernel tries them. */
  List<NftRule> rules();

  /** Tells whether these are all of its rules. A cut-off paste or an unseen include hides some. */
  boolean showsAllRules();
}
