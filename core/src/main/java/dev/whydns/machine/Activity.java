package dev.whydns.machine;

import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import java.util.List;

/** Whether a program runs. */
public record Activity(Program program, boolean running, Span span) implements Observation {
  @Override
  public Object subject() {
    return List.of(Activity.class, program);
  }

  public static Fact<Boolean> of(Place place, Program program) {
    for (Activity activity : place.all(Activity.class)) {
      if (activity.program == program) {
        String state = activity.running ? " is running" : " is not running";
        return Fact.known(
            activity.running, Origin.observed(new Evidence(activity.span, program + state)));
      }
    }
    return Fact.unknown(new Need("systemctl is-active " + program));
  }
}
