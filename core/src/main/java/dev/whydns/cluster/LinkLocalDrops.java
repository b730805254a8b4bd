package dev.whydns.cluster;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Span;
import java.util.List;

/**
 * The packets that an EC2 interface has dropped because it may send only 1,024 a second to the
 * VPC's resolver and the other link-local services.
 */
public final class LinkLocalDrops implements Observation {
  private final long count;
  private final Span span;

  public LinkLocalDrops(long count, Span span) {
    this.count = count;
    this.span = span;
  }

  /** Returns the counters in a snapshot that show any drops. */
  public static List<LinkLocalDrops> in(Snapshot snapshot) {
    return snapshot.places().stream()
        .flatMap(place -> place.all(LinkLocalDrops.class).stream())
        .filter(drops -> drops.count > 0)
        .toList();
  }

  /** Tells whether an address can be a VPC's resolver, which is the second of its network. */
  public static boolean mayLimit(IpAddress server) {
    return server.toString().matches("169\\.254\\.169\\.253|fd00:ec2::253")
        || (server.isPrivate() && server.toString().endsWith(".2"));
  }

  /** Returns how many it has dropped since its driver was reset. */
  public long count() {
    return count;
  }

  public Span span() {
    return span;
  }

  /** Tells whether such drops can account for a line of CoreDNS's log. */
  public static boolean mayCause(LogEntry.UpstreamFailure line) {
    return line.cause() == LogEntry.Cause.TIMEOUT
        && line.upstream().map(server -> mayLimit(server.address())).orElse(true);
  }
}
