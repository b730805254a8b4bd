package dev.whydns.rules.topic;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.Memo;
import dev.whydns.snapshot.Snapshot;
import java.util.Collection;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A rule that does not run without its topic.
 *
 * @param search looks for the fault, whether the topic is shown or not
 */
public record TopicalRule(
    DiagnosisId id, Topic topic, Function<Context, Collection<? extends Diagnosis>> search)
    implements Rule {
  private static final Memo<Boolean> SHOWN = new Memo<>();

  @Override
  public boolean appliesTo(Snapshot snapshot) {
    return SHOWN.in(snapshot, topic, () -> topic.isShownBy(snapshot));
  }

  @Override
  public Stream<? extends Diagnosis> check(Context context) {
    return appliesTo(context.snapshot()) ? search.apply(context).stream() : Stream.empty();
  }

  @Override
  public String toString() {
    return id.toString();
  }
}
