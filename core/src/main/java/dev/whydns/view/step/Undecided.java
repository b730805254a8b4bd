package dev.whydns.view.step;

import dev.whydns.snapshot.Need;
import dev.whydns.trace.Decision;
import java.util.Optional;

/** A point past which the model cannot follow. */
public final class Undecided implements Decision {
  private final String reason;
  private final Optional<Need> need;

  public Undecided(String reason, Optional<Need> need) {
    this.reason = reason;
    this.need = need;
  }

  public String reason() {
    return reason;
  }

  /** Returns the input that would let the model go on, if there is one. */
  public Optional<Need> need() {
    return need;
  }

  @Override
  public String describe() {
    return "undecided: " + reason;
  }
}
