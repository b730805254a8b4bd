package dev.whydns.rules.coredns.release;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.view.coredns.StartUpFault;
import java.util.List;

/**
 * {@code coredns-invalid-setting}: a plugin refuses its arguments or an option, so CoreDNS exits.
 */
public final class InvalidSetting extends Diagnosis {
  static final Rule RULE =
      RefusedLine.rule("coredns-invalid-setting", StartUpFault::isInvalid, InvalidSetting::new);

  private final String plugin;
  private final Word word;
  private final List<Version> acceptedBy;

  private InvalidSetting(RefusedLine line) {
    super(line.describe(ReleaseFixes.forInvalid(line)));
    plugin = line.fault().plugin();
    word = line.fault().word();
    acceptedBy = line.fault().acceptedBy();
  }

  public String plugin() {
    return plugin;
  }

  /** Returns the word that is refused, or the name of the setting that lacks one. */
  public Word word() {
    return word;
  }

  /** Returns the releases that accept the line, oldest first. Usually there is none. */
  public List<Version> acceptedBy() {
    return acceptedBy;
  }
}
