package dev.whydns.packet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.parsers.netfilter.IptablesParser;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether one rule's matches hold for a packet: YES, NO, or MAYBE where that is not known. */
class MatchesTest {
  private static final Endpoint SERVER = Endpoint.dns(IpAddress.of("8.8.8.8"));
  private static final IpAddress POD = IpAddress.of("10.244.0.7");
  private static final Machine NODE =
      Machine.unknown()
          .withAddress("eth0", IpAddress.of("192.168.1.5"), 24)
          .withAddress("eth0", IpAddress.of("2001:db8::5"), 64)
          .withRoute(Cidr.parse("0.0.0.0/0").orElseThrow(), "eth0", IpAddress.of("192.168.1.1"))
          .withBridge("cni0", Cidr.parse("10.244.0.0/24").orElseThrow())
          .withNoOtherAddresses();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -s 10.244.0.0/24 | YES
          -s 10.244.1.0/24 | NO
          ! -s 10.244.1.0/24 | YES
          -s 0.0.0.0/0 -d 8.8.8.8 | YES
          -s 127.0.0.0/8 | NO
          -s 10.9.9.9,10.244.0.7 | YES
          -s 10.9.9.9,10.9.9.8 | NO
          -p udp | YES
          -p tcp | NO
          -p all | YES
          -p udp --dport 53 | YES
          -p udp --dport 54:99 | NO
          -p udp --sport 1024:65535 | YES
          -p udp --sport 40000 | MAYBE
          -p udp -m multiport --dports 80,53 | YES
          -m iprange --src-range 10.244.0.7-10.244.0.7 | YES
          -m iprange --src-range 10.244.0.8-10.244.0.9 | NO
          -m iprange --src-range 10.244.0.1-10.244.0.6 | NO
          -i cni0 -o eth0 | YES
          -i cni+ | YES
          -i cni | NO
          -i cni0 -o cali+ | NO
          -i cni0 -m addrtype --dst-type LOCAL | NO
          -i cni0 -m addrtype --dst-type UNICAST | YES
          -i cni0 -m addrtype --src-type BROADCAST | NO
          -i cni0 -m physdev --physdev-is-in | YES
          -m physdev --physdev-in veth1 | MAYBE
          -m physdev --physdev-is-bridged | NO
          -m mark --mark 0 | YES
          -m mark --mark 1/1 | NO
          -m mark --mark 2/1 | NO
          -m connmark --mark 0 | YES
          -m connmark ! --mark 0 | NO
          -m conntrack --ctstate NEW | YES
          -m conntrack --ctstate INVALID,UNTRACKED,RELATED,DNAT,SNAT | NO
          -m conntrack --ctorigdst 8.8.8.8 | YES
          -m conntrack --ctreplsrc 8.8.8.8 | YES
          -m conntrack --ctrepldst 8.8.8.8 | NO
          -i cni0 -m conntrack --ctdir ORIGINAL | YES
          -i cni0 -m conntrack --ctdir REPLY | NO
          -m pkttype --pkt-type unicast | YES
          -m pkttype --pkt-type broadcast | NO
          -f | NO
          -m comment --comment why | YES
          -m recent --set | YES
          -m recent --rcheck | MAYBE
          -m limit --limit 1/s | MAYBE
          -m set --match-set unseen src | MAYBE
          """)
  void forwardedQuery(String matches, Truth expected) {
    assertThat(holds("filter", "-A FORWARD " + matches, Packet.udp(SERVER).from(POD)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -s 10.244.0.0/16 | YES
          -s 10.244.0.128/25 | MAYBE
          -s 10.245.0.0/25 | NO
          -m iprange --src-range 10.244.0.5-10.244.9.9 | MAYBE
          -m iprange --src-range 10.243.0.0-10.244.0.5 | MAYBE
          -m iprange --src-range 10.243.0.0-10.245.0.0 | YES
          """)
  void senderKnownOnlyByItsRange(String matches, Truth expected) {
    Packet query = Packet.udp(SERVER).from(Cidr.parse("10.244.0.0/24").orElseThrow());
    assertThat(holds("filter", "-A FORWARD " + matches, query)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -m owner --uid-owner 101 | YES
          -m owner --uid-owner root | NO
          -m owner --uid-owner 101-200 | YES
          -m owner --uid-owner 1-101 | YES
          -m owner --uid-owner 102-200 | NO
          -m owner --uid-owner 1-100 | NO
          -m owner --uid-owner unbound | MAYBE
          -m owner --gid-owner 101 | MAYBE
          -m addrtype --src-type LOCAL | YES
          -m addrtype --src-type UNICAST | NO
          -m addrtype --src-type LOCAL --limit-iface-out | YES
          -s 192.168.1.5 -o eth0 | YES
          -p udp --sport 5300 | YES
          """)
  void queryOfUser101(String matches, Truth expected) {
    assertThat(
            holds(
                "filter",
                "-A OUTPUT " + matches,
                Packet.udp(SERVER).sentByUser(101).fromPort(5300)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -A OUTPUT -p tcp --syn | YES
          -A OUTPUT -p tcp --tcp-flags PSH,ACK PSH,ACK | YES
          -A OUTPUT -p tcp --tcp-flags SYN,ACK SYN,ACK | NO
          -A INPUT -p tcp --tcp-flags SYN,ACK SYN,ACK | YES
          -A INPUT -p tcp --syn | NO
          -A OUTPUT -p tcp --tcp-flags FIN FIN | NO
          -A OUTPUT -m conntrack --ctstate ESTABLISHED | YES
          -A INPUT -m conntrack --ctstate NEW | NO
          -A INPUT -m addrtype --dst-type LOCAL | YES
          """)
  void somePacketOfATcpExchange(String rule, Truth expected) {
    assertThat(holds("filter", rule, Packet.tcp(SERVER))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -m conntrack --ctstate INVALID | YES
          -m conntrack --ctstate NEW | NO
          -m conntrack ! --ctstate NEW | YES
          -m conntrack --ctorigdst 8.8.8.8 | NO
          -m connmark --mark 0 | NO
          -m connmark ! --mark 1 | NO
          -j CT --notrack; -m conntrack --ctstate UNTRACKED | YES
          -j CT --zone 1; -m conntrack --ctstate NEW | YES
          -j CT --zone 1; -m conntrack --ctorigdst 8.8.8.8 | NO
          -j CT --zone 1; -m connmark --mark 0 | YES
          -j CT --zone 1; -m connmark ! --mark 1 | YES
          -j CT --zone 1; -j CT --notrack; -m conntrack --ctstate UNTRACKED | NO
          -m rpfilter | YES
          """)
  void beforeConnectionTracking(String rules, Truth expected) {
    assertThat(holds("raw", inChain("PREROUTING -i cni0", rules), Packet.udp(SERVER).from(POD)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -j MARK --set-mark 6; -m mark --mark 6 | YES
          -j MARK --set-mark 6; -j MARK --set-xmark 1/3; -m mark --mark 5 | YES
          -j MARK --set-mark 6; -j MARK --xor-mark 3; -m mark --mark 5 | YES
          -j CONNMARK --set-mark 6; -j CONNMARK --set-xmark 1/3; -m connmark --mark 5 | YES
          -j CONNMARK --set-mark 6; -m mark --mark 6 | NO
          -j MARK --set-mark 6; -j CONNMARK --set-mark 9; -j CONNMARK --save-mark --mask 3; -m connmark --mark 10 | YES
          -j MARK --set-mark 6; -j CONNMARK --set-mark 9; -j CONNMARK --restore-mark --mask 3; -m mark --mark 5 | YES
          -m limit --limit 1/s -j MARK --set-xmark 1/1; -m mark --mark 1/1 | MAYBE
          -m limit --limit 1/s -j MARK --set-xmark 1/1; -m mark --mark 0/2 | YES
          -j LOG; -p udp | YES
          """)
  void marks(String rules, Truth expected) {
    assertThat(holds("mangle", inChain("PREROUTING -i cni0", rules), Packet.udp(SERVER).from(POD)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -m mark --mark 0x100/0x100 | YES
          -m mark --mark 0x200/0x200 | NO
          -m mark --mark 1/1 | MAYBE
          -m mark --mark 0/1 | MAYBE
          -j MARK --set-xmark 1/1; -m mark --mark 1/1 | YES
          -j MARK --xor-mark 0x100; -m mark --mark 0/0x100 | YES
          """)
  void ofManyUndecidedMarksOnlyTheBitsThatDifferAreForgotten(String rules, Truth expected) {
    String undecided =
        IntStream.range(0, 8)
            .mapToObj(bit -> "-m limit --limit 1/s -j MARK --or-mark " + (1 << bit) + ";")
            .collect(joining());
    assertThat(
            holds(
                "mangle",
                inChain("PREROUTING -i cni0", "-j MARK --set-mark 0x100;" + undecided + rules),
                Packet.udp(SERVER).from(POD)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -d 2001:db8::/32 | YES
          -m addrtype --src-type LOCAL | YES
          -m addrtype --dst-type LOCAL | NO
          -m addrtype --src-type UNICAST | YES
          -m addrtype --src-type LOCAL,MULTICAST | NO
          -m rt --rt-type 0 | NO
          """)
  void ipv6Query(String matches, Truth expected) {
    assertThat(
            holds(
                "filter",
                "-A OUTPUT " + matches,
                Packet.udp(Endpoint.dns(IpAddress.of("2001:db8::53")))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -i + | YES
          -i lo | NO
          -i cni0 | NO
          -i eth1 | MAYBE
          -m physdev --physdev-is-in | MAYBE
          """)
  void queryFromAnUnknownInterface(String matches, Truth expected) {
    Machine machine =
        Machine.unknown()
            .withBridge("cni0", Cidr.parse("10.9.0.0/24").orElseThrow())
            .withOthersAt(Cidr.parse("8.0.0.0/8").orElseThrow());
    assertThat(holds(machine, "filter", "-A FORWARD " + matches, Packet.udp(SERVER).from(POD)))
        .isEqualTo(expected);
  }

  @Test
  void reversePathIsInDoubtOnlyWhereTheRouteBackLeadsElsewhere() {
    assertThat(
            holds(
                "raw",
                "-A PREROUTING -i eth1 -m rpfilter",
                Packet.udp(SERVER).from(POD).arrivingOn("eth1")))
        .isEqualTo(Truth.MAYBE);
  }

  private static String inChain(String chain, String rules) {
    return Stream.of(rules.split(";"))
        .map(rule -> "-A " + chain + " " + rule)
        .collect(joining("\n"));
  }

  private static Truth holds(String table, String rules, Packet packet) {
    return holds(NODE, table, rules, packet);
  }

  /** The last rule drops what it matches. */
  private static Truth holds(Machine machine, String table, String rules, Packet packet) {
    Parsed<Ruleset> parsed =
        IptablesParser.parse(Source.of("rules", "*" + table + "\n" + rules + " -j DROP\nCOMMIT\n"));
    assertThat(parsed.problems()).isEmpty();
    return switch (PacketTracer.of(parsed.value())
        .on(machine)
        .assumingUnseenTablesAreEmpty()
        .trace(packet)
        .verdict()) {
      case FAILS -> Truth.YES;
      case PASSES -> Truth.NO;
      case UNDECIDED, SOMETIMES_FAILS -> Truth.MAYBE;
    };
  }
}
