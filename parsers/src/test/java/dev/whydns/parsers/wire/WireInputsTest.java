package dev.whydns.parsers.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.whydns.kernel.CapturedExchange;
import dev.whydns.kernel.Neighbour;
import dev.whydns.kernel.NetworkDevice;
import dev.whydns.kernel.WireGuardPeers;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.assembly.Pastes;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireInputsTest {
  private static final String HOST =
      """
      root@rack:~# ip addr
      3: lab0: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 1500 qdisc noqueue state UP
          inet 10.7.0.1/24 scope global lab0
      4: p1@if2: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 1500 qdisc noqueue master lab0 state UP
      """;
  private static final String GUEST =
      """
      root@shop:~# ip addr
      2: eth0@if4: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 1500 qdisc noqueue state UP
          inet 10.7.0.2/24 scope global eth0
      root@shop:~# ip route
      default via 10.7.0.1 dev eth0
      """;

  private static NetworkDevice eth0(String paste) {
    return NetworkDevice.at(Pastes.place(paste), "eth0").orElseThrow();
  }

  private static CapturedExchange captured(String paste) {
    return Iterables.getOnlyElement(Pastes.place(paste).all(CapturedExchange.class));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ip link     | 2: eth0: <BROADCAST,UP,LOWER_UP> mtu 1500 qdisc mq state UP     | UP
          ip link     | 2: eth0: <BROADCAST,MULTICAST> mtu 1500 qdisc noop state DOWN   | SWITCHED_OFF
          ip addr     | 2: eth0: <NO-CARRIER,BROADCAST,UP> mtu 1500 qdisc mq state DOWN | NO_CARRIER
          ip -br link | eth0    DOWN    02:00:00:00:00:01 <NO-CARRIER,BROADCAST,UP>     | NO_CARRIER
          ifconfig    | eth0: flags=4163<UP,BROADCAST,RUNNING,MULTICAST>  mtu 1500      | UP
          ifconfig    | eth0: flags=4099<UP,BROADCAST,MULTICAST>  mtu 1500              | NO_CARRIER
          """)
  void readsTheStateOfADevice(String command, String line, NetworkDevice.State state) {
    assertThat(eth0("$ " + command + "\n" + line + "\n").state()).isEqualTo(state);
  }

  @Test
  void dropsBelongToTheDeviceAboveThem() {
    String paste =
        """
        $ ip -s link
        2: eth0: <BROADCAST,UP,LOWER_UP> mtu 1100 qdisc mq state UP
            RX:  bytes packets errors dropped  missed   mcast
                  9000      70      0       0       0       0
        3: eth1: <BROADCAST,UP,LOWER_UP> mtu 1500 qdisc mq state UP
            RX:  bytes packets errors dropped  missed   mcast
                  9000      70      0      12       0       0
        """;

    assertThat(eth0(paste).mtu().map(Located::value)).contains(1100);
    assertThat(eth0(paste).dropped()).isEmpty();
    assertThat(
            NetworkDevice.at(Pastes.place(paste), "eth1").orElseThrow().dropped().map(Span::text))
        .contains("12");
  }

  @Test
  void settingALinkOutdatesItsState() {
    Place place =
        Pastes.place(
            """
            $ ip link
            2: eth0: <BROADCAST,MULTICAST> mtu 1500 qdisc noop state DOWN
            $ sudo ip link set eth0 up
            $ hostname
            desk
            """);

    assertThat(place.all(NetworkDevice.class)).isEmpty();
  }

  @Test
  void readsWhichNeighboursAnswer() {
    Place place =
        Pastes.place(
            """
            $ ip neigh
            192.168.4.1 dev eth0  FAILED
            fe80::1 dev eth0 lladdr 02:00:00:00:00:01 router STALE
            """);

    assertThat(place.all(Neighbour.class))
        .extracting(Neighbour::found)
        .containsExactly(false, true);
  }

  @Test
  void aContainerIsLinkedToTheHostThatHasItsGateway() {
    Place guest = Pastes.place(Pastes.read(GUEST + HOST), "shop");

    assertThat(guest.kind()).isEqualTo(Place.Kind.CONTAINER);
    assertThat(guest.node().map(Place::name)).contains("rack");
  }

  @Test
  void aMachineBehindTheBridgeIsNoContainer() {
    Place guest = Pastes.place(Pastes.read(HOST + GUEST.replace("@if4", "")), "shop");

    assertThat(guest.kind()).isEqualTo(Place.Kind.NODE);
  }

  @Test
  void twoHostsWithTheSameGatewayLinkNothing() {
    Place guest = Pastes.place(Pastes.read(HOST + HOST.replace("rack", "tower") + GUEST), "shop");

    assertThat(guest.node()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$ tcpdump -ni eth0 port 53\n"
            + "09:00:01.1 IP 10.0.0.5.4000 > 10.0.0.2.53: 7+ A? a.example. (27)\n",
        "$ tcpdump -ni any\n"
            + "09:00:01.1 eth0  Out IP 10.0.0.5.4000 > 10.0.0.2.domain: 7+ A? a.example.\n",
        """
        $ tcpdump -nvv
        tcpdump: listening on eth0, link-type EN10MB (Ethernet), snapshot length 262144 bytes
        09:00:01.1 IP (tos 0x0, ttl 64, id 1, offset 0, flags [DF], proto UDP (17), length 55)
            10.0.0.5.4000 > 10.0.0.2.53: [bad udp cksum 0x1 -> 0x2!] 7+ A? a.example. (27)
        """
      })
  void readsAQueryAndItsDevice(String paste) {
    CapturedExchange exchange = captured(paste);

    assertThat(exchange.server()).isEqualTo(IpAddress.of("10.0.0.2"));
    assertThat(exchange.queries().get(0).device()).contains("eth0");
    assertThat(exchange.unanswered()).isFalse();
    assertThat(exchange.badChecksum()).isEmpty();
  }

  @Test
  void onlyACaptureOfBothWaysShowsThatNoReplyCame() {
    String paste =
        """
        $ tcpdump -ni eth0 port 53
        09:00:01.1 IP6 fd00::5.4000 > fd00::2.53: 7+ A? a.example. (27)
        09:00:06.1 IP6 fd00::5.4000 > fd00::2.53: 7+ A? a.example. (27)
        """;
    String reply = "09:00:06.2 IP6 fd00::2.53 > fd00::5.4000: 7 1/0/0 A 192.0.2.1 (43)\n";

    assertThat(captured(paste).unanswered()).isTrue();
    assertThat(captured(paste.replace("port 53", "dst port 53")).unanswered()).isFalse();
    assertThat(captured(paste + reply).unanswered()).isFalse();
    assertThat(captured(paste + reply).replies()).hasSize(1);
  }

  @Test
  void aRedactedRangeLeavesWhatATunnelTakesUnknown() {
    String paste =
        """
        $ wg show
        interface: wg0
        peer: abc=
          allowed ips: 10.8.0.0/24, 10.9.0.1
        """;

    assertThat(Pastes.place(paste).latest(WireGuardPeers.class).orElseThrow().allowed()).hasSize(2);
    assertThat(
            Pastes.place(paste.replace("10.9.0.1", "10.x.x.x/16"))
                .latest(WireGuardPeers.class)
                .orElseThrow()
                .allowed())
        .isEmpty();
  }
}
