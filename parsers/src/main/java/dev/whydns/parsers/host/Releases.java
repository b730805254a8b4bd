package dev.whydns.parsers.host;

import com.google.common.collect.ImmutableMap;
import dev.whydns.machine.Release;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the versions that programs and package managers print. */
final class Releases {
  private static final String VERSION = "(\\d[\\d.]*+)";

  private static final Map<Program, Pattern> BANNERS =
      ImmutableMap.of(
          Program.GLIBC, Pattern.compile("(?m)^(?:ldd \\([^)]*+\\)|glibc) " + VERSION + "$"),
          Program.MUSL, Pattern.compile("(?m)^musl libc.*+\\s++Version " + VERSION),
          Program.GO, Pattern.compile("(?m)^(?:go version|/\\S++) go" + VERSION),
          Program.RESOLVED,
              Pattern.compile("(?m)^systemd (?:\\d{3} \\(v?)?(\\d{3}(?:\\.\\d++)?)(?=\\D|$)"),
          Program.DNSMASQ, Pattern.compile("(?m)^Dnsmasq version " + VERSION));

  /** A row of dpkg, apt, rpm, pacman or apk. Removed packages ("rc") do not match. */
  private static final Pattern PACKAGE =
      Pattern.compile(
          "(?:[ih]i ++|Package:"
              + " )?(libc6|glibc|musl|systemd-resolved|systemd|libnss-mdns|nss-mdns|dnsmasq)"
              + "(?::\\w++|/\\S++|\\.(?:x86_64|aarch64))?(?:\\s++|-)(?:\\d:)?"
              + VERSION);

  private static final Map<String, Program> PACKAGED_AS =
      Map.of("libc6", Program.GLIBC, "systemd", Program.RESOLVED);

  private Releases() {}

  /** Reads what programs print for {@code --version}, and tells whether there was any. */
  static boolean readBanners(Source output, PlaceDraft place) {
    boolean read = false;
    for (Map.Entry<Program, Pattern> banner : BANNERS.entrySet()) {
      Matcher match = banner.getValue().matcher(output.text());
      if (match.find()) {
        place.observe(
            new Release(
                banner.getKey(),
                Version.parse(match.group(1)),
                output.span(match.start(1), match.end(1))));
        read = true;
      }
    }
    return read;
  }

  /** {@code ldd /bin/sh} names the C library without its version. */
  static boolean readLdd(Invocation ldd) {
    Source output = ldd.output();
    int musl = Math.max(output.text().indexOf("musl libc"), output.text().indexOf("ld-musl"));
    if (!readBanners(output, ldd.place())
        && musl >= 0
        && Release.of(ldd.place().view(), Program.MUSL).isEmpty()) {
      ldd.place()
          .observe(
              new Release(Program.MUSL, Optional.empty(), output.span(musl, musl).wholeLine()));
    }
    return true;
  }

  static boolean readPackages(Invocation listing) {
    boolean read = false;
    for (Span line : listing.output().lines()) {
      Matcher row = PACKAGE.matcher(line.text());
      // Elsewhere than on Alpine, the musl package is a second C library that few programs use.
      if (row.lookingAt()
          && (!row.group(1).equals("musl") || listing.runs("apk"))
          && (!listing.runs("apt") || line.text().contains("[installed"))) {
        Optional.ofNullable(PACKAGED_AS.get(row.group(1)))
            .or(() -> Program.named(row.group(1)))
            .ifPresent(
                program ->
                    listing
                        .place()
                        .observe(new Release(program, Version.parse(row.group(2)), line.trim())));
        read = true;
      }
    }
    return read;
  }
}
