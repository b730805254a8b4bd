package dev.whydns.engine;

import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.symptom.Symptom;
import dev.whydns.view.model.EffectiveModel;
import java.util.List;

/** The model of how lookups travel, as the engine needs it. */
public interface Simulation extends EffectiveModel {

  /** Returns the inputs that would help most to explain a symptom. */
  List<Need> needsToExplain(Place place, Symptom symptom);
}
