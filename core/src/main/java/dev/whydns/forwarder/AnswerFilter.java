package dev.whydns.forwarder;

import dev.whydns.net.DomainName;
import dev.whydns.source.Span;
import java.util.List;

/**
 * A setting that acts on the addresses in an upstream's answer, as rebind protection does.
 *
 * @param exempt the zones whose names may have those addresses
 */
public record AnswerFilter(
    AddressGroup addresses, List<DomainName> exempt, Effect effect, Span span) {
  /** What becomes of an answer with such an address. */
  public enum Effect {
    RECORD_DROPPED,
    EMPTIED,
    NXDOMAIN,
    SERVFAIL,
    /** The server goes on waiting for another reply. */
    IGNORED
  }

  public AnswerFilter {
    exempt = List.copyOf(exempt);
  }
}
