package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Span;
import java.util.List;

/** That a service is down because it failed, and not because somebody stopped it. */
public record FailedUnit(Program program, Span span) implements Observation {
  @Override
  public Object subject() {
    return List.of(FailedUnit.class, program);
  }
}
