package dev.whydns.rules.coredns.release;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.source.Version;
import dev.whydns.view.coredns.StartUpFault;
import java.util.List;
import java.util.Optional;

/** {@code coredns-plugin-unavailable}: a Corefile uses a plugin that this CoreDNS does not have. */
public final class PluginUnavailable extends Diagnosis {
  static final Rule RULE =
      RefusedLine.rule(
          "coredns-plugin-unavailable", StartUpFault::isOfPlugin, PluginUnavailable::new);

  private final String plugin;
  private final Optional<Version> release;
  private final List<Version> acceptedBy;

  private PluginUnavailable(RefusedLine line) {
    super(line.describe(ReleaseFixes.forPlugin(line)));
    plugin = line.fault().plugin();
    release = line.release();
    acceptedBy = line.fault().acceptedBy();
  }

  /** Returns the plugin's name as it is written. */
  public String plugin() {
    return plugin;
  }

  /** Returns the release that refuses it, if the input or the caller names one. */
  public Optional<Version> release() {
    return release;
  }

  /** Returns the stock releases that have the plugin, oldest first. */
  public List<Version> acceptedBy() {
    return acceptedBy;
  }
}
