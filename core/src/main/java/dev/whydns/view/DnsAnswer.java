package dev.whydns.view;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The addresses that DNS gives for a name, and the lines that show it. */
public final class DnsAnswer {
  private final DomainName name;
  private final List<IpAddress> addresses;
  private final List<Evidence> evidence;

  private DnsAnswer(DomainName name, List<IpAddress> addresses, List<Evidence> evidence) {
    this.name = name;
    this.addresses = addresses;
    this.evidence = evidence;
  }

  /** Returns the answer that a trace of a name ends with, if it does. */
  public static Optional<DnsAnswer> in(DomainName name, Trace trace) {
    return trace.outcome() == Outcome.ANSWERED
        ? Optional.of(new DnsAnswer(name, trace.addresses(), trace.lastEvidence()))
        : Optional.empty();
  }

  /** Returns the answer that a lookup was seen to get. */
  public static DnsAnswer seenBy(SeenLookup seen) {
    return new DnsAnswer(seen.answeredAs(), seen.addresses(), List.of(seen.evidence()));
  }

  /** Returns this as the answer for another form of the name, such as the one that was typed. */
  public DnsAnswer as(DomainName other) {
    return new DnsAnswer(other, addresses, evidence);
  }

  public DomainName name() {
    return name;
  }

  public List<IpAddress> addresses() {
    return addresses;
  }

  public List<Evidence> evidence() {
    return evidence;
  }

  /** Tells whether other addresses share a family with this answer, but no address. */
  public boolean contradicts(List<IpAddress> others) {
    return Collections.disjoint(addresses, others)
        && others.stream()
            .anyMatch(other -> addresses.stream().anyMatch(own -> own.isV6() == other.isV6()));
  }

  /** Tells whether this answer is known only from that lookup, and so cannot confirm it. */
  public boolean isTakenFrom(SeenLookup seen) {
    return !seen.isDirect() && evidence.equals(List.of(seen.evidence()));
  }
}
