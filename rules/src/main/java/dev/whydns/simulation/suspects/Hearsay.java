package dev.whydns.simulation.suspects;

import dev.whydns.clue.ToldFailure;
import dev.whydns.source.Span;
import dev.whydns.symptom.Symptom;

/** A failure that is told and not shown, standing in for a symptom. */
record Hearsay(ToldFailure told) implements Symptom {
  @Override
  public Span span() {
    return told.span();
  }

  @Override
  public boolean isFailure() {
    return true;
  }

  @Override
  public String describe() {
    return told.name()
        .map(name -> "the text says that " + name.text() + " does not resolve")
        .orElse("the text says that lookups fail");
  }
}
