package dev.whydns.simulation.resolved;

import dev.whydns.source.Version;
import java.util.List;
import java.util.stream.Stream;

/** What systemd-resolved does only from some release on. */
enum Behaviour {
  GATEWAY_NAME(235),
  LONGEST_DOMAIN_WINS(240),
  STUB_FILE_EDNS0(240),
  SEARCH_DOMAIN_CLAIMS_DOTLESS(243),
  STUB_FILE_TRUST_AD(246),
  STUB_FILE_FOLLOWS_LISTENER(246),
  EMPTY_SEARCH_WRITTEN(247),
  FINAL_DOT_STOPS_SEARCH(247),
  LLMNR_SILENCE_DENIES(247),
  REVERSE_BY_SUBNET(248),
  RECHECKS_DENIALS(248),
  OUTBOUND_NAME(249),
  RETRIES_BEFORE_DOWNGRADE(250),
  NSS_TRY_AGAIN(250),
  RESERVED_NAMES_DENIED(251),
  UNICAST_CLAIMS_DOTLESS(252),
  STUB_NAMES(253),
  HOSTS_ALIASES(253),
  BELIEVES_FIRST_DENIAL(254),
  ALT_RESERVED(255),
  OWN_NAME_NEVER_SENT(256),
  REFUSES_UNROUTED(256, "252.24", "253.18", "254.11", "255.5"),
  FALLBACK_BESIDE_RESTRICTED_LINKS(257),
  FALLBACK_BESIDE_ROUTE_ONLY_LINKS(258),
  DELEGATES(258);

  private final int since;

  @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is immutable.
  private final List<Version> backports;

  Behaviour(int since, String... backports) {
    this.since = since;
    this.backports = Stream.of(backports).map(Version::of).toList();
  }

  boolean isIn(Version release) {
    return release.major() >= since
        || backports.stream()
            .anyMatch(first -> first.major() == release.major() && release.isAtLeast(first));
  }
}
