package dev.whydns.resolv;

import static dev.whydns.resolv.Dialect.ANY;
import static java.util.stream.Collectors.toSet;

import dev.whydns.net.IpAddress;
import dev.whydns.resolv.Dialect.Limits;
import dev.whydns.resolv.Dialect.Range;
import dev.whydns.resolv.Dialect.Trait;
import dev.whydns.source.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The table of readers, with the release in which each behaviour came or went. */
final class Dialects {
  private static final List<IpAddress> LOOPBACK = List.of(IpAddress.LOOPBACK);
  private static final List<IpAddress> BOTH_LOOPBACKS =
      List.of(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6);
  private static final Range NDOTS = new Range(1, 0, 15);

  private static final List<Era<Trait>> GLIBC_TRAITS =
      List.of(
          always(Trait.KEYWORD_IN_FIRST_COLUMN),
          always(Trait.CARRIAGE_RETURN_IS_TEXT),
          always(Trait.FLAGS_MATCH_BY_PREFIX),
          always(Trait.NUMBERS_AS_STRTOL),
          before("2.26", Trait.SEARCH_CUT_IN_MID_NAME),
          // Gone in 2.29, and by a security fix from RHEL's 2.17 and 2.28.
          between("2.18", "2.28", Trait.IPV4_ENDS_AT_CARRIAGE_RETURN),
          since("2.41", Trait.FLAGS_CAN_BE_CLEARED));
  private static final List<Era<ResolverFlag>> GLIBC_FLAGS =
      List.of(
          always(ResolverFlag.ROTATE),
          always(ResolverFlag.EDNS0),
          always(ResolverFlag.SINGLE_REQUEST),
          since("2.11", ResolverFlag.SINGLE_REQUEST_REOPEN),
          since("2.14", ResolverFlag.USE_VC),
          since("2.14", ResolverFlag.NO_TLD_QUERY),
          since("2.26", ResolverFlag.NO_RELOAD),
          before("2.30", ResolverFlag.INET6),
          since("2.31", ResolverFlag.TRUST_AD),
          since("2.36", ResolverFlag.NO_AAAA),
          // RHEL 8 and 9 have it as a backport.
          between("2.28", "2.29", ResolverFlag.NO_AAAA),
          between("2.34", "2.35", ResolverFlag.NO_AAAA),
          since("2.41", ResolverFlag.STRICT_ERROR));
  private static final List<Era<Trait>> GO_TRAITS =
      List.of(always(Trait.EMPTY_SEARCH_CLEARS), since("1.20", Trait.DROPS_ROOT_DOMAIN));
  private static final List<Era<ResolverFlag>> GO_FLAGS =
      List.of(
          always(ResolverFlag.ROTATE),
          always(ResolverFlag.SINGLE_REQUEST),
          always(ResolverFlag.SINGLE_REQUEST_REOPEN),
          always(ResolverFlag.USE_VC),
          since("1.20", ResolverFlag.EDNS0),
          since("1.20", ResolverFlag.TRUST_AD),
          since("1.20", ResolverFlag.NO_RELOAD));
  private static final List<Era<Trait>> KUBELET_TRAITS =
      List.of(
          always(Trait.DOMAIN_IS_UNKNOWN),
          always(Trait.EMPTY_SEARCH_CLEARS),
          always(Trait.BAD_SERVER_TAKES_A_SLOT),
          always(Trait.EMPTY_NAMESERVER_IS_FATAL),
          always(Trait.PASSES_OPTIONS_ON),
          always(Trait.TRIMS_FINAL_DOT),
          before("1.26", Trait.LAST_OPTIONS_LINE_WINS),
          before("1.25.0", Trait.DROPS_ROOT_DOMAIN),
          since("1.25.1", Trait.DROPS_ROOT_DOMAIN));

  static final Dialect MUSL =
      new Dialect(
          "musl",
          Set.of(
              Trait.KEYWORD_IN_FIRST_COLUMN,
              Trait.DOMAIN_IS_SEARCH,
              Trait.EMPTY_SEARCH_CLEARS,
              Trait.NUMBERS_BY_FIRST_SUBSTRING,
              Trait.BAD_NUMBER_IS_SKIPPED),
          IpAddress::parseLenient,
          LOOPBACK,
          new Limits(3, ANY, ANY, 254),
          numbers(NDOTS, new Range(5, 0, 60), new Range(2, 0, 10)),
          Map.of());
  static final Dialect NETTY =
      new Dialect(
          "Netty",
          Set.of(
              Trait.KEYWORD_IN_FIRST_COLUMN,
              Trait.NAMESERVER_MAY_BE_INDENTED,
              Trait.SEARCH_ACCUMULATES,
              Trait.DOMAIN_YIELDS_TO_SEARCH,
              Trait.DOMAIN_ENDS_SERVERS,
              Trait.FIRST_OPTIONS_LINE_WINS,
              Trait.BAD_NUMBER_IS_SKIPPED),
          IpAddress::parseScoped,
          List.of(IpAddress.of("8.8.8.8"), IpAddress.of("8.8.4.4")),
          Limits.NONE,
          numbers(new Range(1, 0, ANY), new Range(5, 0, ANY), new Range(16, 0, ANY)),
          Map.of("rotate", ResolverFlag.ROTATE));
  static final Dialect DNSJAVA =
      new Dialect(
          "dnsjava",
          Set.of(Trait.EMPTY_SEARCH_CLEARS, Trait.NDOTS_NEEDS_SEARCH, Trait.BAD_NUMBER_IS_SKIPPED),
          IpAddress::parseScoped,
          LOOPBACK,
          Limits.NONE,
          Map.of("ndots", NDOTS),
          Map.of());
  static final Dialect DIG =
      new Dialect(
          "dig",
          Set.of(
              Trait.TRAILING_COMMENTS,
              Trait.CARRIAGE_RETURN_IS_TEXT,
              Trait.ODD_LINE_IS_FATAL,
              Trait.BAD_SERVER_IS_FATAL,
              Trait.EMPTY_NAMESERVER_IS_FATAL,
              Trait.BAD_NUMBER_IS_SKIPPED),
          IpAddress::parseLenient,
          BOTH_LOOPBACKS,
          new Limits(3, 8, ANY, ANY),
          numbers(new Range(1, 0, 255), new Range(5, 1, 255), new Range(3, 1, 255)),
          Map.of());
  static final Dialect C_ARES =
      new Dialect(
          "c-ares",
          Set.of(Trait.SERVERS_SHARE_A_LINE, Trait.DOMAIN_YIELDS_TO_SEARCH),
          IpAddress::parseScoped,
          LOOPBACK,
          Limits.NONE,
          numbers(new Range(1, 0, ANY), new Range(2, 1, ANY), new Range(3, 1, ANY)),
          Map.of(
              "rotate",
              ResolverFlag.ROTATE,
              "use-vc",
              ResolverFlag.USE_VC,
              "usevc",
              ResolverFlag.USE_VC));
  static final Dialect COREDNS =
      new Dialect(
          "CoreDNS",
          Set.of(Trait.EMPTY_SEARCH_CLEARS),
          IpAddress::parseScoped,
          List.of(),
          Limits.NONE,
          Map.of("ndots", NDOTS),
          Map.of());
  static final Dialect RESOLVED =
      new Dialect(
          "systemd-resolved",
          Set.of(
              Trait.SERVERS_SHARE_A_LINE,
              Trait.DOMAIN_IS_SEARCH,
              Trait.SEARCH_ACCUMULATES,
              Trait.DROPS_ROOT_DOMAIN),
          IpAddress::parseScoped,
          List.of(),
          Limits.NONE,
          Map.of(),
          Map.of());

  private Dialects() {}

  static Dialect glibc(Version version) {
    return new Dialect(
        "glibc",
        inForce(GLIBC_TRAITS, version),
        IpAddress::parseLenient,
        LOOPBACK,
        version.isAtLeast(2, 26, 0) ? Limits.THREE_SERVERS : new Limits(3, 6, 255, ANY),
        numbers(NDOTS, new Range(5, 0, 30), new Range(2, 0, 5)),
        spellings(
            inForce(GLIBC_FLAGS, version), Map.of("no_tld_query", ResolverFlag.NO_TLD_QUERY)));
  }

  static Dialect go(Version version) {
    return new Dialect(
        "Go",
        inForce(GO_TRAITS, version),
        IpAddress::parseScoped,
        BOTH_LOOPBACKS,
        Limits.THREE_SERVERS,
        numbers(NDOTS, new Range(5, 1, ANY), new Range(2, 1, ANY)),
        spellings(
            inForce(GO_FLAGS, version),
            Map.of("usevc", ResolverFlag.USE_VC, "tcp", ResolverFlag.USE_VC)));
  }

  static Dialect kubelet(Version version) {
    return new Dialect(
        "the kubelet",
        inForce(KUBELET_TRAITS, version),
        IpAddress::parseLenient,
        List.of(),
        version.isAtLeast(1, 26, 0) ? new Limits(3, 32, 2048, ANY) : new Limits(3, 6, 256, ANY),
        Map.of(),
        Map.of());
  }

  private static Map<String, Range> numbers(Range ndots, Range timeout, Range attempts) {
    return Map.of("ndots", ndots, "timeout", timeout, "attempts", attempts);
  }

  private static Map<String, ResolverFlag> spellings(
      Set<ResolverFlag> flags, Map<String, ResolverFlag> aliases) {
    Map<String, ResolverFlag> all = new HashMap<>(aliases);
    all.values().retainAll(flags);
    flags.forEach(flag -> all.put(flag.toString(), flag));
    return Map.copyOf(all);
  }

  private record Era<T>(T value, Predicate<Version> covers) {}

  private static <T> Set<T> inForce(List<Era<T>> table, Version version) {
    return table.stream()
        .filter(era -> era.covers().test(version))
        .map(Era::value)
        .collect(toSet());
  }

  private static <T> Era<T> always(T value) {
    return new Era<>(value, version -> true);
  }

  private static <T> Era<T> since(String release, T value) {
    Version first = Version.of(release);
    return new Era<>(value, version -> version.isAtLeast(first));
  }

  private static <T> Era<T> between(String first, String end, T value) {
    return new Era<>(value, since(first, value).covers().and(before(end, value).covers()));
  }

  private static <T> Era<T> before(String release, T value) {
    return new Era<>(value, since(release, value).covers().negate());
  }
}
