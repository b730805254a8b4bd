package dev.whydns.kubernetes;

import dev.whydns.net.IpAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/**
 * What the cluster reports of a pod.
 *
 * @param state the STATUS column, such as Running or CrashLoopBackOff
 */
public record PodStatus(
    List<Located<IpAddress>> addresses,
    Optional<Word> node,
    Optional<Word> state,
    Optional<Located<Boolean>> ready) {
  public static final PodStatus UNKNOWN =
      new PodStatus(List.of(), Optional.empty(), Optional.empty(), Optional.empty());

  /** Fills in what this report lacks from an earlier one. */
  public PodStatus or(PodStatus earlier) {
    return new PodStatus(
        addresses.isEmpty() ? earlier.addresses : addresses,
        node.or(earlier::node),
        state.or(earlier::state),
        ready.or(earlier::ready));
  }

  /** Tells whether the pod has run to its end. */
  public boolean hasEnded() {
    return state.filter(word -> word.is("Completed") || word.is("Succeeded")).isPresent();
  }
}
