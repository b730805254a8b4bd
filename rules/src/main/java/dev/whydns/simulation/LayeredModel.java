package dev.whydns.simulation;

import dev.whydns.view.model.EffectiveModel;
import java.util.List;

/** The whole model, as a walk sees it. */
public interface LayeredModel extends EffectiveModel {
  /** Returns the layers, in the order in which they meet a query. */
  List<Layer> layers();
}
