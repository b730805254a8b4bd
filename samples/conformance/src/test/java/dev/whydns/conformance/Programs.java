package dev.whydns.conformance;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the {@code install} script puts the programs that are not installed system-wide. */
public final class Programs {
  private Programs() {}

  public static Path coreDns() {
    return installed("coredns/bin/coredns");
  }

  /** The root under which the systemd packages and the NSS modules are unpacked. */
  public static Path systemd() {
    return installed("systemd");
  }

  /** The root under which a later Debian's programs are unpacked, with their libraries. */
  public static Path later() {
    return installed(System.getenv().getOrDefault("WHYDNS_DEBIAN", "trixie"));
  }

  /** The root under which the programs of the drills are unpacked. */
  public static Path machine() {
    return installed("machine");
  }

  /** The prefix that holds Node.js, and c-ares with its headers. */
  public static Path node() {
    return installed("node");
  }

  /** The folder of helm and kustomize. */
  public static Path renderers() {
    return installed("renderers/bin");
  }

  private static Path installed(String name) {
    String usual = System.getProperty("user.home") + "/.cache/whydns-conformance";
    Path path = Path.of(System.getenv().getOrDefault("WHYDNS_PROGRAMS", usual), name);
    if (!Files.exists(path)) {
      throw new IllegalStateException(path + " is missing: run samples/conformance/install");
    }
    return path;
  }
}
