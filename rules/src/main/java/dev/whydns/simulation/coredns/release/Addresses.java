package dev.whydns.simulation.coredns.release;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Version;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The ways in which plugins name addresses and other servers. */
final class Addresses {
  /** The release from which forward looks up host names. */
  static final Version HOST_NAMES = new Version(1, 14, 4);

  private static final Map<String, Version> FORWARD_SCHEMES =
      Map.of(
          "dns",
          KnownReleases.OLDEST,
          "tls",
          KnownReleases.OLDEST,
          "https",
          new Version(1, 14, 5),
          "quic",
          new Version(1, 15, 0));
  private static final Pattern HOST_NAME = Pattern.compile("(?=.*[A-Za-z])[\\w.-]{1,254}+");
  private static final Pattern NO_INTERFACE = Pattern.compile("[\\d.]++|localhost|\\*|.*[:/,{}].*");
  private static final Pattern FILE_NAME =
      Pattern.compile(
          "^\\.{0,2}/|^\\.$|\\\\|resolv\\.|\\.(?:conf|txt|list|cfg)$|^[A-Za-z][\\w.-]*+/");
  private static final Pattern ZERO_PADDING = Pattern.compile("(?<=^|\\.)0{1,2}(?=\\d)");

  private Addresses() {}

  /** Go read {@code 010.0.0.1} as decimal up to 1.16, which built CoreDNS 1.8.4. */
  static boolean isAddress(String text, Version release) {
    return IpAddress.parse(unpadded(text, release)).isPresent();
  }

  static boolean isRange(String text, Version release) {
    return text.contains("/") && Cidr.parse(unpadded(text, release)).isPresent();
  }

  /** The machine's interfaces are unknown, so only what cannot be one is refused. */
  static boolean isAddressOrInterface(String text, Version release) {
    return isAddress(text, release) || !(text.isEmpty() || NO_INTERFACE.matcher(text).matches());
  }

  static boolean isNat64Prefix(String text) {
    return Cidr.parse(text)
        .filter(range -> range.network().isV6())
        .map(Cidr::prefixLength)
        .filter(bits -> bits % 8 == 0 && bits >= 32 && bits <= 96)
        .isPresent();
  }

  /** Returns the host of {@code host:port} or {@code [host]:port}. Go does not check the port. */
  static Optional<String> host(String text) {
    int colon = text.lastIndexOf(':');
    String host = text.substring(0, Math.max(colon, 0));
    if (host.startsWith("[") && host.endsWith("]")) {
      return Optional.of(host.substring(1, host.length() - 1));
    }
    return colon < 0 || host.contains(":") || host.contains("[")
        ? Optional.empty()
        : Optional.of(host);
  }

  static boolean isServer(String text, Version release) {
    return isAddress(withoutScope(host(text).orElse(text), release.isAtLeast(1, 14, 5)), release);
  }

  /** Which files exist is unknown, so whatever looks like a path is accepted. */
  static boolean isUpstream(String text, Version release) {
    return isRemote(text, release) || isFile(text) || text.startsWith("unix://");
  }

  static boolean isForwarder(String text, Version release) {
    int end = text.indexOf("://");
    Version added = FORWARD_SCHEMES.get(end < 0 ? "dns" : text.substring(0, end));
    if (release.isAtLeast(1, 7, 0) && (added == null || !release.isAtLeast(added))) {
      return false;
    }
    if (release.isAtLeast(1, 14, 5) && text.startsWith("https://") && target(text).contains("/")) {
      return false;
    }
    return isUpstream(text, release)
        || (release.isAtLeast(HOST_NAMES) && HOST_NAME.matcher(bareHost(text, release)).matches());
  }

  static Optional<String> upstreamHint(String text) {
    if (text.contains(",")) {
      return Optional.of("servers are separated by blanks, not commas");
    }
    return text.contains("://") && target(text).contains("/")
        ? Optional.of("a path is not allowed")
        : Optional.empty();
  }

  static boolean isFile(String text) {
    return !text.contains("://") && FILE_NAME.matcher(text).find();
  }

  private static boolean isRemote(String text, Version release) {
    return isAddress(bareHost(text, release), release);
  }

  private static String bareHost(String text, Version release) {
    String target = target(text);
    String bare = release.isAtLeast(1, 14, 2) ? target.replace("[", "").replace("]", "") : target;
    return withoutScope(host(target).orElse(bare), release.isAtLeast(1, 6, 7));
  }

  private static String target(String text) {
    int end = text.indexOf("://");
    return end < 0 ? text : text.substring(end + 3);
  }

  private static String withoutScope(String host, boolean allowed) {
    return allowed && host.contains("%") ? host.substring(0, host.lastIndexOf('%')) : host;
  }

  private static String unpadded(String text, Version release) {
    return release.isAtLeast(1, 8, 5) || text.contains(":")
        ? text
        : ZERO_PADDING.matcher(text).replaceAll("");
  }
}
