package dev.whydns.simulation.coredns.release;

import static java.util.stream.Collectors.toSet;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.ServerKey;
import dev.whydns.source.Version;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The schemes of server keys whose listener does not open without a certificate. */
final class Transports {
  private static final List<SyntaxRow> NEED_TLS =
      Stream.of("https @1.8.0..1.8.7", "quic @1.11.0..", "https3 @1.13.2..")
          .map(SyntaxRow::parse)
          .toList();

  private Transports() {}

  /** Returns the keys that no {@code tls} line can serve. Blocks of one listener share theirs. */
  static Stream<ServerKey> withoutCertificate(Corefile corefile) {
    Set<String> covered =
        corefile.blocks().stream()
            .filter(block -> !block.directives("tls").isEmpty() || !block.gaps().isEmpty())
            .flatMap(block -> block.keys().stream())
            .map(ServerKey::scheme)
            .collect(toSet());
    return corefile.blocks().stream()
        .flatMap(block -> block.keys().stream())
        .filter(key -> corefile.gaps().isEmpty() && !covered.contains(key.scheme()));
  }

  static boolean needsTls(ServerKey key, Version release) {
    return NEED_TLS.stream().anyMatch(row -> row.isNamed(key.scheme()) && row.isIn(release));
  }
}
