package dev.whydns.rules.coredns.release;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.coredns.release.Fault;
import dev.whydns.simulation.coredns.release.Fault.Kind;
import dev.whydns.simulation.coredns.release.KnownReleases;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A start-up fault, and the wording that the three diagnoses share.
 *
 * @param instance the server, unless only its log was supplied
 * @param seenRunning whether the server runs all the same, so that only a later release will refuse
 */
record Refusal(
    Place place,
    Optional<CoreDnsInstance> instance,
    Fault fault,
    List<Evidence> symptoms,
    boolean seenRunning) {
  private static final Pattern SUGGESTION = Pattern.compile("did you mean '([^']++)'");

  /** What takes the place of a plugin, or of a plugin's option, that was removed. */

  /** Returns the release, if it is known. */
  Optional<Version> release() {
    return instance.map(CoreDnsInstance::version).filter(Fact::isKnown).flatMap(Fact::value);
  }

  boolean isOfNodeLocalCache() {
    return instance.filter(own -> own.build() == CoreDnsInstance.Build.NODE_LOCAL).isPresent();
  }

  boolean isOfPlugin() {
    return fault.kind() == Kind.PLUGIN || (isDeprecation() && fault.setting().is(fault.plugin()));
  }

  boolean isOfOption() {
    return fault.kind() == Kind.OPTION || (isDeprecation() && !isOfPlugin());
  }

  Diagnosis.Draft draft() {
    Diagnosis.Draft draft =
        Diagnosis.draft(
                isDeprecation() ? Severity.WARNING : seenRunning ? Severity.INFO : Severity.ERROR,
                message())
            .at(place)
            .about(subject())
            .citing(
                fault.word().span(),
                history().orElse(isDeprecation() ? "deprecated" : "refused here"))
            .assuming(fault.assumptions())
            .explaining(symptoms);
    if (!fault.acceptedBy().isEmpty()) {
      instance.ifPresent(own -> draft.citing(own.version().evidence()));
    }
    fault.doubt().ifPresent(draft::toBeConfirmedBy);
    return draft;
  }

  Diagnosis.Draft withReleaseFixes(Diagnosis.Draft draft) {
    String name = fault.setting().text();
    String delete = "delete " + Prose.quote(name);
    if (upgrade().isPresent()) {
      return withUpgrade(draft)
          .fix(Fix.of(delete).costing("what it does is lost").editing(deletion(fault.setting())));
    }
    return draft.fix(Successors.of(fault.setting(), deletion(fault.setting())));
  }

  Diagnosis.Draft withUpgrade(Diagnosis.Draft draft) {
    upgrade().ifPresent(release -> draft.fix("run CoreDNS " + release + " or later"));
    return draft;
  }

  /** Deletes the plugin or option that a word opens. */
  private List<Edit> deletion(Word setting) {
    return instance
        .flatMap(own -> CorefileEdits.around(setting.span(), own.corefile()))
        .filter(line -> line.name().span().equals(setting.span()))
        .map(CorefileEdits::delete)
        .orElse(List.of());
  }

  /** Returns the edit that the complaint's "did you mean" stands for. */
  List<Edit> respelling() {
    Matcher meant = SUGGESTION.matcher(fault.complaint());
    return meant.find() ? Words.replace(fault.word(), meant.group(1)) : List.of();
  }

  private String message() {
    String history = history().map(text -> " (" + text + ")").orElse("");
    if (isDeprecation()) {
      return fault.complaint()
          + " in "
          + program()
          + ", and will keep a later release from starting"
          + history;
    }
    return program() + " will not start: " + fault.complaint() + history;
  }

  private String program() {
    if (isOfNodeLocalCache()) {
      return "NodeLocal DNSCache";
    }
    if (fault.kind() == Kind.PLUGIN && fault.acceptedBy().isEmpty() && fault.doubt().isPresent()) {
      return "a stock CoreDNS";
    }
    return release()
        .map(known -> "CoreDNS " + known)
        .orElse(fault.assumptions().isEmpty() ? "CoreDNS" : "a current CoreDNS");
  }

  private Optional<String> history() {
    List<Version> accepting = fault.acceptedBy();
    if (accepting.isEmpty() || accepting.contains(KnownReleases.CURRENT)) {
      return upgrade().map(release -> "accepted from " + release);
    }
    String verb = fault.kind() == Kind.INVALID ? "refused since " : "removed in ";
    return KnownReleases.after(accepting.get(accepting.size() - 1)).map(release -> verb + release);
  }

  /** Returns the first later release that accepts the line, if the current one still does. */
  private Optional<Version> upgrade() {
    return fault.acceptedBy().contains(KnownReleases.CURRENT)
        ? fault.acceptedBy().stream()
            .filter(other -> release().filter(own -> own.isAtLeast(other)).isEmpty())
            .findFirst()
        : Optional.empty();
  }

  private String subject() {
    return fault.plugin()
        + " "
        + String.join(
            " ", fault.word().span().wholeLine().words().stream().map(Word::text).toList());
  }

  private boolean isDeprecation() {
    return fault.kind() == Kind.DEPRECATED;
  }
}
