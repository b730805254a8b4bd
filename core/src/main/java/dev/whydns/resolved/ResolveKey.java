package dev.whydns.resolved;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys of {@code [Resolve]}, with the release that brought each. */
enum ResolveKey {
  DNS("DNS", 213, Type.SERVERS),
  FALLBACK_DNS("FallbackDNS", 216, Type.SERVERS),
  DOMAINS("Domains", 229, Type.DOMAINS),
  LLMNR("LLMNR", 216, Type.SWITCH, "resolve"),
  MULTICAST_DNS("MulticastDNS", 234, Type.SWITCH, "resolve"),
  DNSSEC("DNSSEC", 229, Type.SWITCH, "allow-downgrade"),
  DNS_OVER_TLS("DNSOverTLS", 239, Type.SWITCH, "opportunistic"),
  CACHE("Cache", 231, Type.SWITCH, "no-negative"),
  STUB_LISTENER("DNSStubListener", 232, Type.SWITCH, "udp", "tcp"),
  READ_ETC_HOSTS("ReadEtcHosts", 240, Type.SWITCH),
  UNICAST_SINGLE_LABEL("ResolveUnicastSingleLabel", 246, Type.SWITCH),
  STUB_LISTENER_EXTRA("DNSStubListenerExtra", 247, Type.LISTENER),
  CACHE_FROM_LOCALHOST("CacheFromLocalhost", 248, Type.SWITCH),
  STALE_RETENTION("StaleRetentionSec", 254, Type.DURATION),
  REFUSE_RECORD_TYPES("RefuseRecordTypes", 258, Type.RECORD_TYPES),
  READ_STATIC_RECORDS("ReadStaticRecords", 261, Type.SWITCH),
  CACHE_SIZE("DNSCacheSize", 261, Type.UNCHECKED),
  MULTICAST_CACHE_SIZE("MulticastDNSCacheSize", 261, Type.UNCHECKED),
  LLMNR_CACHE_SIZE("LLMNRCacheSize", 261, Type.UNCHECKED);

  enum Type {
    SERVERS,
    DOMAINS,
    LISTENER,
    RECORD_TYPES,
    SWITCH,
    DURATION,
    UNCHECKED
  }

  final String spelling;
  final int since;
  final Type type;

  /** The values that a switch takes besides the booleans. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> modes;

  ResolveKey(String spelling, int since, Type type, String... modes) {
    this.spelling = spelling;
    this.since = since;
    this.type = type;
    this.modes = List.of(modes);
  }

  static Optional<ResolveKey> named(String spelling) {
    return Stream.of(values()).filter(key -> key.spelling.equals(spelling)).findFirst();
  }

  static List<String> spellings() {
    return Stream.of(values()).map(key -> key.spelling).toList();
  }
}
