package dev.whydns.engine;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Inquiry;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Suspect;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.symptom.Symptom;
import java.util.List;

/** An unexplained failure. It is weighed as a finding, so that it can be silenced like one. */
record OpenFailure(Finding finding, Reasoning reasoning) implements Inquiry {
  static Diagnosis diagnose(Place place, Symptom symptom) {
    return Diagnosis.draft(
            symptom.isFailure() ? Severity.ERROR : Severity.WARNING, symptom.describe())
        .at(place)
        .about(symptom.describe())
        .explaining(symptom.evidence())
        .build();
  }

  Report.Unexplained unexplained() {
    return new Report.Unexplained(symptom(), reasoning.needs());
  }

  @Override
  public Evidence symptom() {
    return finding.diagnosis().evidence().get(0);
  }

  @Override
  public Severity severity() {
    return finding.severity();
  }

  @Override
  public String key() {
    return finding.key();
  }

  @Override
  public String proves() {
    return reasoning.proves();
  }

  @Override
  public List<String> ruledOut() {
    return reasoning.ruledOut();
  }

  @Override
  public List<Evidence> clues() {
    return reasoning.clues();
  }

  @Override
  public List<Suspect> suspects() {
    return reasoning.suspects();
  }

  @Override
  public String toString() {
    return finding.toString();
  }
}
