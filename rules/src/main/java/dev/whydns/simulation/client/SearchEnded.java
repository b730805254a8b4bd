package dev.whydns.simulation.client;

import dev.whydns.simulation.Reply;
import dev.whydns.text.Prose;
import dev.whydns.trace.Decision;
import dev.whydns.view.step.Candidate;
import java.util.Collection;
import java.util.List;

/** A reply, which may be an answer, keeps a client from trying names that it had left. */
public record SearchEnded(Candidate at, Reply reply, List<Candidate> untried) implements Decision {
  public SearchEnded {
    untried = List.copyOf(untried);
  }

  static String list(Collection<Candidate> candidates) {
    return Prose.list(candidates.stream().map(candidate -> candidate.name().absolute()).toList());
  }

  @Override
  public String describe() {
    return (reply.isAnswer() ? "so it has no need to try " : "because of that, never tries ")
        + list(untried);
  }
}
