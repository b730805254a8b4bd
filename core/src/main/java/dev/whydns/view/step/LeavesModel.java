package dev.whydns.view.step;

import dev.whydns.trace.Decision;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;

/** A query reaches a server that is not modelled, whose reply is declared, seen or unknown. */
public final class LeavesModel implements Decision {
  private final Query query;
  private final Outcome outcome;
  private final boolean lost;
  private final String description;

  public LeavesModel(Query query, Outcome outcome, boolean lost, String description) {
    this.query = query;
    this.outcome = outcome;
    this.lost = lost;
    this.description = description;
  }

  public Query query() {
    return query;
  }

  /** Returns how a lookup would end with this server's reply. */
  public Outcome outcome() {
    return outcome;
  }

  /** Tells whether the server is known to send nothing back. */
  public boolean isLost() {
    return lost;
  }

  /** Tells whether the reply was declared or seen. */
  public boolean isReplyKnown() {
    return outcome.isKnown();
  }

  @Override
  public String describe() {
    return description;
  }
}
