package dev.whydns.view.kernel;

import dev.whydns.snapshot.Need;
import dev.whydns.source.Span;
import dev.whydns.trace.Decision;
import java.util.Optional;

/** The step at which a query meets a firewall that was not evaluated. */
public interface UnseenRules extends Decision {
  /** Returns the line that shows that there are such rules, if one does. */
  Optional<Span> sign();

  /** Returns the command that lists them; empty if they are outside the model. */
  Optional<Need> need();
}
