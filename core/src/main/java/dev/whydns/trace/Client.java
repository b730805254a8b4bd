package dev.whydns.trace;

import java.util.List;
import java.util.Optional;

/**
 * A resolver library or tool. Each reads its own files, and searches and fails over its own way.
 */
public final class Client {
  /** {@code getaddrinfo} in glibc: ping, curl and most other programs. */
  public static final Client GLIBC = new Client("glibc");

  /** {@code getaddrinfo} in musl, as on Alpine. */
  public static final Client MUSL = new Client("musl");

  /** A Go program that uses Go's own resolver, as a static binary does. */
  public static final Client GO = new Client("go");

  /** A Go program built with cgo, which chooses between its own resolver and libc for each name. */
  public static final Client GO_CGO = new Client("go-cgo");

  /** {@code InetAddress}, which calls libc. */
  public static final Client JDK = new Client("jdk");

  public static final Client NETTY = new Client("netty");
  public static final Client DNSJAVA = new Client("dnsjava");
  public static final Client DIG = new Client("dig");
  public static final Client NSLOOKUP = new Client("nslookup");

  /** {@code ares_getaddrinfo} in c-ares, as gRPC and Envoy call it. */
  public static final Client C_ARES = new Client("c-ares");

  /**
   * {@code dns.resolve} in Node.js, which queries through c-ares. {@code dns.lookup} calls libc.
   */
  public static final Client NODE = new Client("node");

  /** nginx's {@code resolver}, which serves the names in variables. */
  public static final Client NGINX = new Client("nginx");

  private static final List<Client> ALL =
      List.of(GLIBC, MUSL, GO, GO_CGO, JDK, NETTY, DNSJAVA, DIG, NSLOOKUP, C_ARES, NODE, NGINX);

  private final String id;

  private Client(String id) {
    this.id = id;
  }

  /** Returns every client. Later releases may add more. */
  public static List<Client> all() {
    return ALL;
  }

  /** Finds a client by its {@link #id}. */
  public static Optional<Client> named(String id) {
    return ALL.stream().filter(client -> client.id.equalsIgnoreCase(id)).findFirst();
  }

  /** Returns the stable name, as {@code --client} takes it. */
  public String id() {
    return id;
  }

  @Override
  public String toString() {
    return id;
  }
}
