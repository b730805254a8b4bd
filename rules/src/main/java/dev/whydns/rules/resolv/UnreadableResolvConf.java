package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.view.PathView;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Optional;

/** The mode of resolv.conf keeps ordinary users from reading it. */
public final class UnreadableResolvConf extends Diagnosis {
  static final Rule RULE =
      HostTopics.LINKS_AND_MODES
          .or(HostTopics.ANSWERS_FOR_ROOT)
          .ruleAtEachPlace("resolv-unreadable", UnreadableResolvConf::find);

  private static final Need MODES =
      new Need("ls -lL /etc/resolv.conf /etc/hosts /etc/nsswitch.conf");

  private final FilePath path;

  private UnreadableResolvConf(Draft draft, PlaceView here, FilePath path) {
    super(draft.at(here.place()).about(path).fix(chmod(path)));
    this.path = path;
  }

  /** Returns the file, behind any links, whose mode is at fault. */
  public FilePath path() {
    return path;
  }

  private static Optional<UnreadableResolvConf> find(PlaceView here) {
    PathView file = here.path(FilePath.RESOLV_CONF);
    Optional<Draft> found =
        file.isTargetListed()
            ? file.rootOnly().map(mode -> describe(here, file.target(), mode))
            : suspect(here, file.target());
    return found.map(draft -> new UnreadableResolvConf(draft, here, file.target()));
  }

  /** The mode is not shown, but the same lookup works for root and fails for an ordinary user. */
  private static Optional<Draft> suspect(PlaceView here, FilePath path) {
    List<SeenLookup> working =
        here.place().all(SeenLookup.class).stream()
            .filter(seen -> !seen.serverChosen() && !seen.isFailure())
            .toList();
    if (!working.stream().allMatch(SeenLookup::root)) {
      return Optional.empty();
    }
    for (SeenLookup works : working) {
      List<Evidence> symptoms =
          here.failures(
              seen ->
                  !seen.root()
                      && !seen.result().provesReply(seen.server().isPresent())
                      && seen.name().equals(works.name())
                      && seen.program().equals(works.program()));
      if (!symptoms.isEmpty()) {
        return Optional.of(describeSuspicion(works, path, symptoms));
      }
    }
    return Optional.empty();
  }

  private static Draft describe(PlaceView here, FilePath path, Span mode) {
    List<Evidence> symptoms = here.failures(seen -> !seen.root() && here.usesResolvConf(seen));
    boolean harmful = here.usesResolvConf() || !symptoms.isEmpty();
    String message =
        "ordinary users cannot read %s, so their programs find no nameserver and ask 127.0.0.1";
    return Diagnosis.draft(harmful ? Severity.ERROR : Severity.WARNING, message.formatted(path))
        .citing(mode, "others have no permission to read it")
        .explaining(symptoms);
  }

  private static Draft describeSuspicion(SeenLookup works, FilePath path, List<Evidence> symptoms) {
    String message = "only root resolves %s, probably because ordinary users cannot read %s";
    return Diagnosis.error(message.formatted(works.name(), path))
        .citing(symptoms)
        .citing(works.span(), "it works for root")
        .explaining(symptoms)
        .toBeConfirmedBy(MODES);
  }

  private static String chmod(FilePath path) {
    return "run chmod 644 "
        + Printable.shellWord(path.toString())
        + ", and check the umask of the program that writes the file";
  }
}
