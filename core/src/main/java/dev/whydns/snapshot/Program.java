package dev.whydns.snapshot;

import java.util.List;
import java.util.Optional;

/** A program whose state or version bears on lookups. Later releases may add more. */
public final class Program {
  public static final Program GLIBC = new Program("glibc");
  public static final Program MUSL = new Program("musl");
  public static final Program GO = new Program("go");
  public static final Program RESOLVED = new Program("systemd-resolved", "systemd-resolve");
  public static final Program NETWORKD = new Program("systemd-networkd", "systemd-network");
  public static final Program NETWORK_MANAGER = new Program("NetworkManager", "network-manager");
  public static final Program DNSMASQ = new Program("dnsmasq");
  public static final Program UNBOUND = new Program("unbound");
  public static final Program BIND = new Program("named", "bind9");
  public static final Program AVAHI = new Program("avahi-daemon");
  public static final Program NSCD = new Program("nscd");
  public static final Program NSS_MDNS = new Program("nss-mdns", "libnss-mdns");
  public static final Program COREDNS = new Program("coredns");
  public static final Program KUBELET = new Program("kubelet");

  /** Any DNS server that is known by name and not modelled. */
  public static final Program OTHER_DNS_SERVER =
      new Program(
          "pdns_recursor",
          "pdns-recursor",
          "kresd",
          "dnscrypt-proxy",
          "stubby",
          "pihole-FTL",
          "connmand");

  private static final List<Program> ALL =
      List.of(
          GLIBC,
          MUSL,
          GO,
          RESOLVED,
          NETWORKD,
          NETWORK_MANAGER,
          DNSMASQ,
          UNBOUND,
          BIND,
          AVAHI,
          NSCD,
          NSS_MDNS,
          COREDNS,
          KUBELET,
          OTHER_DNS_SERVER);

  private final List<String> names;

  private Program(String... names) {
    this.names = List.of(names);
  }

  public static List<Program> all() {
    return ALL;
  }

  /** Finds a program by the name of its unit, process or package. */
  public static Optional<Program> named(String name) {
    String bare = name.endsWith(".service") ? name.substring(0, name.length() - 8) : name;
    return ALL.stream().filter(program -> program.names.contains(bare)).findFirst();
  }

  @Override
  public String toString() {
    return names.get(0);
  }
}
