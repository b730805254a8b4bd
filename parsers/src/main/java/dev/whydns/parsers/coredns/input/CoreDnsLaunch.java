package dev.whydns.parsers.coredns.input;

import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Observation;
import dev.whydns.text.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The flags with which CoreDNS was started. */
record CoreDnsLaunch(Optional<String> corefile, int port) implements Observation {
  static final CoreDnsLaunch PLAIN = new CoreDnsLaunch(Optional.empty(), Endpoint.DNS_PORT);

  /** Returns nothing for a command that starts no server. */
  static Optional<CoreDnsLaunch> of(List<String> words) {
    // Go's flags take one or two hyphens, and their value after '=' or a blank.
    List<String> flags =
        words.stream()
            .flatMap(
                word ->
                    word.startsWith("-")
                        ? Stream.of(word.replaceFirst("^--", "-").split("=", 2))
                        : Stream.of(word))
            .toList();
    if (flags.contains("-version") || flags.contains("-plugins")) {
      return Optional.empty();
    }
    Optional<Integer> port =
        value(flags, "-dns.port")
            .or(() -> value(flags, "-p"))
            .flatMap(text -> Numbers.decimal(text, Endpoint.MAX_PORT));
    return Optional.of(new CoreDnsLaunch(value(flags, "-conf"), port.orElse(Endpoint.DNS_PORT)));
  }

  private static Optional<String> value(List<String> flags, String name) {
    int at = flags.lastIndexOf(name);
    return at < 0 || at + 1 == flags.size() ? Optional.empty() : Optional.of(flags.get(at + 1));
  }
}
