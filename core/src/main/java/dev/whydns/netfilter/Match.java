package dev.whydns.netfilter;

import dev.whydns.net.IpAddress;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** One condition of a rule. Later releases add kinds, so a caller needs a default case. */
public interface Match {
  /** One end of a packet. */
  enum Side {
    SOURCE,
    DESTINATION
  }

  /** The way in which a packet crosses an interface. */
  enum Direction {
    IN,
    OUT
  }

  /** What connection tracking says of a packet. */
  enum ConnectionState {
    INVALID,
    NEW,
    ESTABLISHED,
    RELATED,
    UNTRACKED,
    SNAT,
    DNAT
  }

  /** The kinds of route that the kernel knows. */
  enum RouteType {
    UNSPEC,
    UNICAST,
    LOCAL,
    BROADCAST,
    ANYCAST,
    MULTICAST,
    BLACKHOLE,
    UNREACHABLE,
    PROHIBIT,
    THROW,
    NAT,
    XRESOLVE
  }

  /** What carries a mark. */
  enum MarkHolder {
    PACKET,
    CONNECTION
  }

  /** {@code !}, before an option or, in the old way, before its value. */
  record Not(Match match) implements Match {}

  /** A choice, as in {@code -s a,b} or {@code --ports}. */
  record AnyOf(List<Match> choices) implements Match {
    public AnyOf {
      choices = List.copyOf(choices);
    }
  }

  /** Several conditions at once, as an element of an nftables concatenation sets. */
  record AllOf(List<Match> parts) implements Match {
    public AllOf {
      parts = List.copyOf(parts);
    }
  }

  /** {@code -4} or {@code -6}: the other family's iptables-restore skips the rule. */
  record Family(IpFamily family) implements Match {}

  /** {@code -s} or {@code -d}. The mask need not be a prefix. */
  record Address(Side side, IpAddress network, IpAddress mask) implements Match {}

  /** {@code -m iprange}. */
  record AddressRange(Side side, IpAddress first, IpAddress last) implements Match {}

  /** {@code -m addrtype}. */
  record AddressType(Side side, Set<RouteType> types, Optional<Direction> limitedTo)
      implements Match {
    public AddressType {
      types = Collections.unmodifiableSet(new TreeSet<>(types));
    }
  }

  /** {@code -p}, by IP protocol number. Zero stands for all. */
  record Protocol(int number) implements Match {}

  /** {@code --sport}, {@code --dport} or {@code -m multiport}. */
  record Ports(Side side, List<PortRange> ranges) implements Match {
    public Ports {
      ranges = List.copyOf(ranges);
    }
  }

  /** {@code --tcp-flags} or {@code --syn}, as bits of the TCP header. */
  record TcpFlags(int examined, int set) implements Match {}

  /** {@code -i} or {@code -o}. A final {@code +} stands for any ending. */
  record Interface(Direction direction, String pattern) implements Match {}

  /** {@code -m physdev}: the packet crosses a bridge port of this name; {@code +} is any port. */
  record BridgePort(Direction direction, String pattern) implements Match {}

  /** {@code --state} or {@code --ctstate}. */
  record State(Set<ConnectionState> states) implements Match {
    public State {
      states = Collections.unmodifiableSet(new TreeSet<>(states));
    }
  }

  /** One {@code -m conntrack}. For an untracked packet the kernel tests only its {@link State}. */
  record Connection(List<Match> conditions) implements Match {
    public Connection {
      conditions = List.copyOf(conditions);
    }
  }

  /** A condition on the connection's first packet, or on the reply that it expects. */
  record Tuple(boolean reply, Match match) implements Match {}

  /** {@code --ctdir REPLY}. */
  record Reply() implements Match {}

  /** {@code -m mark} or {@code -m connmark}. */
  record Mark(MarkHolder holder, int value, int mask) implements Match {}

  /** {@code -m set}, with the end of the packet that each dimension of the set tests. */
  record InSet(String name, List<Side> sides) implements Match {
    public InSet {
      sides = List.copyOf(sides);
    }
  }

  /** {@code -m statistic}, as the share of packets that match, in either mode. */
  record Chance(double probability) implements Match {}

  /** {@code --uid-owner}, by name, number or range. */
  record User(String user) implements Match {}

  /** {@code --gid-owner}, by name, number or range. */
  record Group(String group) implements Match {}

  /** {@code -m pkttype}: unicast, broadcast or multicast. */
  record PacketType(RouteType type) implements Match {}

  /** {@code -m rpfilter}: a reply would leave by the interface on which the packet came. */
  record ReversePath() implements Match {}

  /**
   * {@code fib saddr oif}, or {@code -m rpfilter} with options: a route leads back to the source.
   *
   * @param strict whether it must lead out of the interface on which the packet came
   * @param withMark whether routing rules see the packet's mark
   * @param ofIptables whether it is {@code rpfilter}, whose IPv6 lookup differs from that of
   *     nftables
   */
  record RouteBack(boolean strict, boolean withMark, boolean ofIptables) implements Match {}

  /** {@code --icmpv6-type} or {@code icmpv6 type}. */
  record IcmpType(int type) implements Match {}

  /** {@code -m hl} or {@code ip6 hoplimit}, with both ends included. */
  record HopLimit(int least, int most) implements Match {}

  /** {@code -f}: a fragment other than the first. */
  record Fragment() implements Match {}

  /** The packet has an IPv6 extension header, such as {@code rt}, and that header matches. */
  record ExtensionHeader(String name) implements Match {}

  /** {@code limit}, {@code hashlimit} or {@code connlimit}: traffic is within the limit. */
  record WithinLimit(String module) implements Match {}

  /** {@code -m recent}: the address is on a list, or, with {@code adds}, is put there. */
  record Recent(String list, boolean adds) implements Match {}

  /** {@code -m nfacct}, which counts and always matches. */
  record Accounting(String name) implements Match {}

  /** {@code -m comment}, which always matches. */
  record Comment(String text) implements Match {}

  /** A module or option that has no type, or whose value is a host name or a placeholder. */
  record Unknown(String name) implements Match {}
}
