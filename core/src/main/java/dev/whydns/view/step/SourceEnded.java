package dev.whydns.view.step;

import dev.whydns.nss.NssAction;
import dev.whydns.nss.NssSource;
import dev.whydns.nss.NssStatus;
import dev.whydns.text.Prose;
import dev.whydns.trace.Decision;
import java.util.List;

/**
 * A source reports its status, and glibc acts on it.
 *
 * @param skipped the later sources, if the action ends the lookup
 */
public record SourceEnded(
    NssSource source, NssStatus status, NssAction action, List<NssSource> skipped)
    implements Decision {
  public SourceEnded {
    skipped = List.copyOf(skipped);
  }

  @Override
  public String describe() {
    String report = source.name() + " reports " + status;
    if (skipped.isEmpty()) {
      return report;
    }
    return report
        + ", which ends the lookup before "
        + Prose.list(skipped.stream().map(NssSource::name).toList());
  }
}
