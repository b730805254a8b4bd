package dev.whydns.conformance.host;

import dev.whydns.conformance.Execution;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The releases of the real programs, which the model is told. */
record Versions(String glibc, String musl, String go, String systemd) {
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)*");

  static Versions installed(Subject subject) {
    Path changelog =
        subject.systemd().resolve("usr/share/doc/systemd-resolved/changelog.Debian.gz");
    Path ownGlibc = subject.systemd().resolve("usr/share/doc/libc6/changelog.Debian.gz");
    return new Versions(
        number(
            Subject.otherGlibc()
                .map(
                    root ->
                        Execution.of(
                            root + "/lib64/ld-linux-x86-64.so.2",
                            "--library-path",
                            root + "/lib64",
                            root + "/lib64/libc.so.6"))
                .orElseGet(
                    () ->
                        Files.exists(ownGlibc)
                            ? Execution.of("zcat", ownGlibc.toString())
                            : Execution.of("getconf", "GNU_LIBC_VERSION"))
                .orThrow()),
        number(Execution.of("dpkg-query", "-W", "-f=${Version}", "musl").orThrow()),
        number(Execution.of(Subject.go(), "version").orThrow()),
        number(Execution.of("zcat", changelog.toString()).orThrow()));
  }

  private static String number(String text) {
    return NUMBER.matcher(text).results().findFirst().orElseThrow().group();
  }
}
