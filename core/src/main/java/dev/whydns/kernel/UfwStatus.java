package dev.whydns.kernel;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/**
 * What {@code ufw status} shows of a firewall that is active.
 *
 * @param summary the line of the default policies, or else that of the status
 * @param denials the rules that deny or reject something
 * @param stopsQueries the rule or default that stops the machine's own queries over UDP, if one
 *     does
 */
public record UfwStatus(Span summary, List<Span> denials, Optional<Span> stopsQueries)
    implements Observation {
  public UfwStatus {
    denials = List.copyOf(denials);
  }
}
