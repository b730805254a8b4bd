package dev.whydns.view.model;

import dev.whydns.symptom.SeenLookup;

/** A trace that knows what its client hears from its servers. */
public interface Prediction {
  /** Tells whether a client that hears this cannot end as the lookup was seen to. */
  boolean rulesOut(SeenLookup seen);
}
