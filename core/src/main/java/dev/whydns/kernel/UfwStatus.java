package dev.whydns.kernel;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import java.util.List;

/**
 * What {@code ufw status} shows of a firewall that is active.
 *
 * @param summary the line of the default policies, or else that of the status
 * @param denials the rules that deny or reject something
 */
public record UfwStatus(Span summary, List<Span> denials) implements Observation {
  public UfwStatus {
    denials = List.copyOf(denials);
  }
}
