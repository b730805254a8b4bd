package dev.whydns.conformance.host;

import dev.whydns.conformance.Execution;
import dev.whydns.conformance.Programs;
import dev.whydns.conformance.Sandbox;
import dev.whydns.conformance.host.Question.Kind;
import dev.whydns.trace.Client;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A real client under test. */
enum Subject {
  GLIBC,
  GETENT,
  MUSL,
  GO,
  GO_WITHOUT_CGO,
  JDK,
  NETTY,
  DNSJAVA,
  DIG,
  NSLOOKUP,
  C_ARES,
  NODE,
  RESOLVED,
  LATER_RESOLVED;

  boolean isResolved() {
    return this == RESOLVED || this == LATER_RESOLVED;
  }

  /** The root of the unpacked systemd that goes with this client. */
  Path systemd() {
    return this == LATER_RESOLVED ? Programs.later() : Programs.systemd();
  }

  boolean usesNsswitch() {
    return EnumSet.of(GLIBC, GETENT, GO, GO_WITHOUT_CGO, JDK).contains(this) || isResolved();
  }

  boolean isLibc() {
    return EnumSet.of(GLIBC, GETENT, MUSL, GO, GO_WITHOUT_CGO, JDK).contains(this);
  }

  boolean isJvm() {
    return EnumSet.of(JDK, NETTY, DNSJAVA).contains(this);
  }

  Client client() {
    return switch (this) {
      case GLIBC, GETENT, RESOLVED, LATER_RESOLVED -> Client.GLIBC;
      case GO -> Client.GO_CGO;
      case C_ARES -> Client.C_ARES;
      case GO_WITHOUT_CGO -> Client.GO;
      default -> Client.named(name()).orElseThrow();
    };
  }

  /** What this client can ask for, each as often as it should be drawn. */
  List<Kind> kinds() {
    return switch (this) {
      case GETENT, JDK -> List.of(Kind.BOTH, Kind.BOTH, Kind.BOTH, Kind.BOTH, Kind.PTR);
      // Through cgo, Go asks for IPv6 alone in a way that also fetches mapped IPv4 addresses.
      case GO -> List.of(Kind.BOTH, Kind.BOTH, Kind.BOTH, Kind.BOTH, Kind.A, Kind.PTR);
      case NODE -> List.of(Kind.A, Kind.A, Kind.A, Kind.AAAA);
      case NETTY, C_ARES -> List.of(Kind.BOTH, Kind.A, Kind.A, Kind.AAAA);
      case DNSJAVA, DIG -> List.of(Kind.A, Kind.A, Kind.A, Kind.AAAA, Kind.PTR);
      default ->
          List.of(
              Kind.BOTH, Kind.BOTH, Kind.BOTH, Kind.BOTH, Kind.BOTH, Kind.A, Kind.A, Kind.AAAA,
              Kind.PTR);
    };
  }

  /** Builds the program that answers each {@link Question} line, and returns its command. */
  List<String> probe(Path folder) throws IOException {
    String program = folder.resolve("probe").toString();
    return switch (this) {
      case GLIBC -> compiled(program, gcc(program, copy("probe.c", folder)));
      case MUSL -> compiled(program, "musl-gcc", "-static", "-o", program, copy("probe.c", folder));
      case GO, GO_WITHOUT_CGO ->
          compiled(
              program,
              "env",
              "CGO_ENABLED=" + (this == GO ? 1 : 0),
              go(),
              "build",
              "-o",
              program,
              copy("probe.go", folder));
      case C_ARES ->
          compiled(
              program,
              "gcc",
              "-o",
              program,
              copy("ares.c", folder),
              "-I" + Programs.node().resolve("include"),
              "-L" + Programs.node().resolve("lib"),
              "-Wl,-rpath=" + Programs.node().resolve("lib"),
              "-lcares");
      case NODE ->
          List.of(Programs.node().resolve("bin/node").toString(), copy("probe.js", folder));
      case JDK, NETTY, DNSJAVA -> Sandbox.java(JvmProbe.class, name());
      case GETENT, DIG, NSLOOKUP -> List.of("sh", copy("tools.sh", folder), toString());
      case RESOLVED, LATER_RESOLVED ->
          List.of(
              "sh", copy("resolved.sh", folder), systemd().toString(), GLIBC.probe(folder).get(0));
    };
  }

  /** The Go tool: the one on the path unless {@code whydns.go} names another. */
  static String go() {
    return System.getProperty("whydns.go", "go");
  }

  /** The root folder of another glibc to link the C client to, from {@code whydns.glibc}. */
  static Optional<String> otherGlibc() {
    return Optional.ofNullable(System.getProperty("whydns.glibc"));
  }

  private static String[] gcc(String program, String source) {
    Stream<String> other =
        otherGlibc().stream()
            .flatMap(
                root ->
                    Stream.of(
                        "--sysroot=" + root,
                        "-B" + root + "/usr/lib64",
                        "-L" + root + "/usr/lib64",
                        "-Wl,--disable-new-dtags,-rpath=%1$s/lib64,--dynamic-linker=%1$s/lib64/ld-linux-x86-64.so.2"
                            .formatted(root)));
    return Stream.concat(Stream.of("gcc", "-o", program, source), other).toArray(String[]::new);
  }

  private static List<String> compiled(String program, String... compiler) {
    Execution.of(Duration.ofMinutes(10), "", List.of(compiler)).orThrow();
    return List.of(program);
  }

  private static String copy(String name, Path folder) throws IOException {
    try (InputStream source = Subject.class.getResourceAsStream("/probes/" + name)) {
      return Files.write(folder.resolve(name), source.readAllBytes()).toString();
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
