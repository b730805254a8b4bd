package dev.whydns.kubernetes;

import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;

/**
 * One rule of a policy.
 *
 * @param own what it asks of the selected pod, besides the policy's selector
 * @param peer what it asks of the other end
 * @param names the patterns of the only names that may be asked for; empty for all
 */
public record PolicyRule(
    Action action,
    PolicyMatch own,
    PolicyMatch peer,
    PolicyMatch ports,
    List<Word> names,
    Span span) {
  /** What becomes of a connection that matches. */
  public enum Action {
    ALLOW,
    DENY,
    /** It goes on to the next tier. */
    PASS
  }

  public PolicyRule(Action action, PolicyMatch peer, PolicyMatch ports, Span span) {
    this(action, PolicyMatch.always(), peer, ports, List.of(), span);
  }
}
