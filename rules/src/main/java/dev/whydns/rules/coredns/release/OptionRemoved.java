package dev.whydns.rules.coredns.release;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.source.Version;
import dev.whydns.view.coredns.StartUpFault;
import java.util.List;
import java.util.Optional;

/**
 * {@code coredns-option-removed}: a plugin has an option that this release has dropped, does not
 * have yet, or has deprecated.
 */
public final class OptionRemoved extends Diagnosis {
  static final Rule RULE =
      RefusedLine.rule("coredns-option-removed", StartUpFault::isOfOption, OptionRemoved::new);

  private final String plugin;
  private final String option;
  private final Optional<Version> release;
  private final List<Version> acceptedBy;

  private OptionRemoved(RefusedLine line) {
    super(line.describe(ReleaseFixes.forOtherRelease(line)));
    plugin = line.fault().plugin();
    option = line.fault().setting().text();
    release = line.release();
    acceptedBy = line.fault().acceptedBy();
  }

  public String plugin() {
    return plugin;
  }

  public String option() {
    return option;
  }

  /** Returns the release that refuses it, if the input or the caller names one. */
  public Optional<Version> release() {
    return release;
  }

  /** Returns the releases that accept the line, oldest first. */
  public List<Version> acceptedBy() {
    return acceptedBy;
  }
}
