package dev.whydns.parsers.nftables;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.Set;

/** Knows where the name of a packet's property starts and ends, whether or not it is modelled. */
final class PropertyNames {
  /** Each is followed by the name of a field. */
  private static final Set<String> HEADERS =
      words(
          "meta ct ip ip6 tcp udp udplite th icmp icmpv6 igmp sctp dccp ah esp comp ether vlan arp"
              + " rt rt0 rt2 srh hbh frag dst mh exthdr socket osf ipsec tunnel");

  /** Each is followed by a property of the packet inside. */
  private static final Set<String> TUNNELS = words("vxlan geneve gre gretap");

  /** The keys of {@code meta} that may stand without it. */
  private static final Set<String> BARE_META =
      words(
          "mark iif iifname iiftype oif oifname oiftype skuid skgid nftrace rtclassid ibriport"
              + " obriport ibrname obrname pkttype cpu iifgroup oifgroup cgroup time day hour");

  private static final Set<String> GENERATORS = words("fib numgen jhash symhash");
  private static final Set<String> RAW_BASES = words("@ll @nh @th @ih");
  private static final Set<String> DIRECTIONS = words("original reply");
  private static final Set<String> VERSIONS = words("ip ip6");

  private PropertyNames() {}

  static Set<String> words(String spaced) {
    return ImmutableSet.copyOf(Splitter.on(' ').split(spaced));
  }

  static boolean startsAt(Phrase phrase) {
    String word = phrase.peek().keyword();
    return HEADERS.contains(word)
        || TUNNELS.contains(word)
        || BARE_META.contains(word)
        || GENERATORS.contains(word)
        || (RAW_BASES.contains(word) && phrase.peek(1).is(","));
  }

  /** Reads a name, and returns its words with one space between them and {@code meta} supplied. */
  static String read(Phrase phrase) {
    int start = phrase.position();
    String first = phrase.next().text();
    if (BARE_META.contains(first)) {
      return "meta " + first;
    }
    String header = first;
    while (TUNNELS.contains(header) && startsAt(phrase)) {
      header = phrase.next().text();
    }
    skipField(header, phrase);
    return phrase.wordsSince(start);
  }

  private static void skipField(String header, Phrase phrase) {
    switch (header) {
      case "ct" -> {
        phrase.takeAny(DIRECTIONS);
        phrase.takeAny(VERSIONS);
        phrase.next();
      }
      case "fib" -> {
        do {
          phrase.next();
        } while (phrase.take("."));
        phrase.next();
      }
      case "numgen", "jhash", "symhash" -> {
        while (phrase.hasMore() && !phrase.take("mod")) {
          phrase.next();
        }
        phrase.next();
        skipOption("seed", phrase);
        skipOption("offset", phrase);
      }
      case "@ll", "@nh", "@th", "@ih" -> {
        skipOption(",", phrase);
        skipOption(",", phrase);
      }
      case "rt", "ipsec" -> {
        phrase.takeAny(Set.of("in", "out"));
        skipOption("spnum", phrase);
        phrase.takeAny(VERSIONS);
        phrase.next();
      }
      case "osf" -> {
        skipOption("ttl", phrase);
        phrase.next();
      }
      default -> skipPlainField(phrase);
    }
  }

  private static void skipPlainField(Phrase phrase) {
    Lexeme field = phrase.next();
    if (field.is("option") || field.is("chunk")) {
      phrase.next();
      while (phrase.take(",")) {
        phrase.next();
      }
      if (!phrase.peek().is("exists")
          && !phrase.peek().is("missing")
          && phrase.peek().keyword().matches("[a-z][a-z0-9-]*+")) {
        phrase.next();
      }
    } else if (phrase.take("[")) {
      phrase.next();
      phrase.take("]");
    } else if (field.is("cgroupv2")) {
      skipOption("level", phrase);
    } else if ((field.is("saddr") || field.is("daddr"))
        && phrase.wordsSince(phrase.position() - 2).startsWith("arp")) {
      phrase.next();
    }
  }

  private static void skipOption(String keyword, Phrase phrase) {
    if (phrase.take(keyword)) {
      phrase.next();
    }
  }
}
