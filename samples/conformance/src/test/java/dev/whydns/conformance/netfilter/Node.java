package dev.whydns.conformance.netfilter;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.packet.Machine;
import java.util.Map;

/** How the node of network.sh is set up for one ruleset. */
record Node(IpFamily family, boolean forwarding, boolean bridgeNetfilter, boolean routeLocalnet) {
  static Node healthy(IpFamily family) {
    return new Node(family, true, true, false);
  }

  /** Returns an IPv4 address of the lab, or its IPv6 twin. */
  static IpAddress address(IpFamily family, String v4) {
    return IpAddress.of(
        family == IpFamily.IPV4 ? v4 : v4.startsWith("127.") ? "::1" : "fd00::" + v4);
  }

  IpAddress address(String v4) {
    return address(family, v4);
  }

  Cidr range(String v4, int length) {
    return new Cidr(address(v4), length(length));
  }

  private int length(int v4) {
    return family == IpFamily.IPV4 ? v4 : v4 + 96;
  }

  /** Returns the values of the files under /proc/sys/net. */
  Map<String, Boolean> sysctls() {
    return Map.of(
        "ipv4/ip_forward",
        forwarding,
        "ipv6/conf/all/forwarding",
        forwarding,
        "bridge/bridge-nf-call-iptables",
        bridgeNetfilter,
        "bridge/bridge-nf-call-ip6tables",
        bridgeNetfilter,
        "ipv4/conf/all/route_localnet",
        routeLocalnet);
  }

  /** Returns the same facts, as the tracer takes them. */
  Machine machine() {
    return unrouted()
        .withRoute(new Cidr(address("0.0.0.0"), 0), "eth0", address("192.0.2.1"))
        .withNoOtherRoutes();
  }

  Machine unrouted() {
    return Machine.unknown()
        .withAddress("cni0", address("10.244.0.1"), length(24))
        .withBridge("cni0")
        .withAddress("cali1", address("10.244.1.1"), length(24))
        .withAddress("eth0", address("192.0.2.2"), length(24))
        .withAddress("wg0", address("172.16.9.2"), length(24))
        .withAddress("unplugged", address("172.16.8.2"), length(24))
        .withNoOtherAddresses()
        .withForwarding(forwarding)
        .withBridgeNetfilter(bridgeNetfilter)
        .withRouteLocalnet(routeLocalnet);
  }
}
