package dev.whydns.simulation.datapath;

import static java.util.stream.Collectors.toSet;

import dev.whydns.net.Endpoint;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.Share;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.trace.Decision;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's way through one node's kernel, and its reply's way back.
 *
 * @param toService whether the address that is asked is a service's
 * @param assumptions what a failure on the way rests on
 */
public record Transit(
    Kernel kernel,
    Sender sender,
    Endpoint asked,
    boolean tcp,
    boolean toService,
    PacketTrace packets,
    List<Way> ways,
    List<Assumption> assumptions)
    implements Decision {
  public Transit {
    ways = List.copyOf(ways);
    assumptions = List.copyOf(assumptions);
  }

  public Place node() {
    return kernel.node();
  }

  public Stream<Way> ways(Way.Ending ending) {
    return ways.stream().filter(way -> way.ending() == ending);
  }

  /** Returns the share of queries that take such a way. */
  public Share share(Predicate<Way> test) {
    Set<Outcome> outcomes = ways.stream().filter(test).map(Way::outcome).collect(toSet());
    return packets.share(outcomes::contains);
  }

  /** Tells whether some queries take such a way, however the undecided matches go. */
  public boolean surely(Predicate<Way> test) {
    return share(test).least() > 1e-6;
  }

  /** Tells whether every query fails here, beyond doubt. */
  public boolean stops() {
    return ways.stream().allMatch(way -> way.fails() && way.doubt().isEmpty());
  }

  /** Returns the same query over TCP. */
  public Transit overTcp() {
    return kernel.transit(sender, asked, true);
  }

  /** The rest follows from these. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Transit that
        && kernel.equals(that.kernel)
        && sender.equals(that.sender)
        && asked.equals(that.asked)
        && tcp == that.tcp;
  }

  @Override
  public int hashCode() {
    return Objects.hash(kernel, sender, asked, tcp);
  }

  @Override
  public String describe() {
    return "the "
        + (tcp ? "TCP" : "UDP")
        + " query for "
        + asked
        + " crosses the kernel of "
        + node();
  }

  @Override
  public String toString() {
    return describe();
  }
}
