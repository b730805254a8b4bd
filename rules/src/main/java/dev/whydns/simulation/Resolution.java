package dev.whydns.simulation;

import dev.whydns.trace.Outcome;
import dev.whydns.zone.DnsRecord;
import java.time.Duration;
import java.util.List;

/**
 * What a client makes of a lookup, and what the lookup could cost it at worst.
 *
 * @param heard what came back for the client's own queries
 */
public record Resolution(
    Outcome outcome,
    List<DnsRecord> records,
    List<Reply> heard,
    int worstCaseQueries,
    Duration worstCaseWait) {
  public Resolution {
    records = List.copyOf(records);
    heard = List.copyOf(heard);
  }
}
