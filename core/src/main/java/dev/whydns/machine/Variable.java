package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import java.util.List;

/** An environment variable of the programs at a place. */
public record Variable(String name, String value) implements Observation {
  @Override
  public Object subject() {
    return List.of(Variable.class, name);
  }
}
