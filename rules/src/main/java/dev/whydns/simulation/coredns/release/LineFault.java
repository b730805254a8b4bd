package dev.whydns.simulation.coredns.release;

import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.view.coredns.StartUpFault;
import java.util.List;
import java.util.Optional;

/** A start-up fault, from the tables of releases or from a log. */
public record LineFault(
    LineFault.Kind kind,
    String plugin,
    Word setting,
    Word word,
    String complaint,
    Optional<String> correction,
    List<Version> acceptedBy,
    List<Assumption> assumptions,
    Optional<Need> doubt,
    List<Evidence> logged)
    implements StartUpFault {
  /** What is wrong. */
  public enum Kind {
    /** The build lacks the plugin. */
    PLUGIN,
    /** Other releases have this option. */
    OPTION,
    /** The arguments are wrong, or no release has this option. */
    INVALID,
    /** A block repeats a plugin that it may hold only once. */
    REPEATED,
    /** The line is still accepted, but its removal was announced. */
    DEPRECATED
  }

  @Override
  public boolean isOfPlugin() {
    return kind == Kind.PLUGIN || (isDeprecation() && setting.is(plugin));
  }

  @Override
  public boolean isOfOption() {
    return kind == Kind.OPTION || (isDeprecation() && !isOfPlugin());
  }

  @Override
  public boolean isInvalid() {
    return kind == Kind.INVALID;
  }

  @Override
  public boolean isRepeat() {
    return kind == Kind.REPEATED;
  }

  @Override
  public boolean isDeprecation() {
    return kind == Kind.DEPRECATED;
  }

  @Override
  public boolean isSlip() {
    return kind == Kind.PLUGIN
        && !PluginNames.EXTERNAL.contains(plugin)
        && !PluginSyntax.names().contains(plugin)
        && PluginNames.slip(plugin).isPresent();
  }

  @Override
  public Optional<Version> refusedSince() {
    return acceptedBy.isEmpty()
        ? Optional.empty()
        : KnownReleases.after(acceptedBy.get(acceptedBy.size() - 1));
  }

  /** Returns this fault with the lines of a log that show it. With any, it rests on nothing. */
  public LineFault shownBy(List<Evidence> lines) {
    return lines.isEmpty()
        ? this
        : new LineFault(
            kind,
            plugin,
            setting,
            word,
            complaint,
            correction,
            acceptedBy,
            List.of(),
            Optional.empty(),
            lines);
  }

  public Evidence evidence() {
    return new Evidence(word.span(), complaint);
  }
}
