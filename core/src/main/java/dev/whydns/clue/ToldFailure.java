package dev.whydns.clue;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup.Result;
import java.util.Optional;

/**
 * Somebody's own words for lookups that fail. They are no symptom: they confirm no finding, and
 * count only where the input shows nothing better.
 */
public record ToldFailure(Optional<Word> name, Result result, Span span) implements Observation {
  @Override
  public Object subject() {
    return ToldFailure.class;
  }
}
