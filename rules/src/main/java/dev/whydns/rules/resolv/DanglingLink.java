package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.view.PathView;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** resolv.conf links to a file that is absent, or whose owner is stopped. */
public final class DanglingLink extends Diagnosis {
  static final Rule RULE =
      HostTopics.LINKS_AND_MODES.ruleAtEachPlace("resolv-dangling-link", DanglingLink::find);

  private static final Map<FilePath, Program> OWNERS =
      Map.of(
          FilePath.of("/run/systemd/resolve"),
          Program.RESOLVED,
          FilePath.of("/run/NetworkManager"),
          Program.NETWORK_MANAGER);

  private final FilePath target;

  private DanglingLink(Link link) {
    super(mend(describe(link), link));
    this.target = link.path.target();
  }

  /** Returns the path at the end of the links. */
  public FilePath target() {
    return target;
  }

  private record Link(PlaceView here, PathView path) {
    /** Returns the file, which is absent too if its folder is. */
    Fact<Source> file() {
      Fact<Source> file = here.place().file(FilePath.RESOLV_CONF);
      Fact<Source> folder = here.place().file(path.target().folder());
      return !file.isAbsent() && folder.isAbsent() ? folder : file;
    }

    boolean isBroken() {
      return file().isAbsent()
          || path.isCircular()
          || (DefaultServer.wasAsked(here) && !path.isTargetListed());
    }

    boolean isStub() {
      return path.target().fileName().equals("stub-resolv.conf");
    }

    Optional<Program> owner() {
      return Optional.ofNullable(OWNERS.get(path.target().folder()));
    }

    Optional<Fact<Boolean>> ownerStopped() {
      return owner().map(here::runs).filter(running -> running.is(false));
    }
  }

  private static Optional<DanglingLink> find(PlaceView here) {
    Link link = new Link(here, here.path(FilePath.RESOLV_CONF));
    if (link.path.link().isEmpty() || (!link.isBroken() && link.ownerStopped().isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(new DanglingLink(link));
  }

  private static Draft describe(Link link) {
    PlaceView here = link.here;
    // The file of a stopped owner works until the next boot, unless it names the owner's stub.
    boolean failsNow = link.isBroken() || link.isStub();
    boolean leftOver = link.file().isKnown() || link.path.isTargetListed();
    List<Evidence> symptoms = here.failures(seen -> failsNow || !leftOver);
    boolean harmful = !symptoms.isEmpty() || (failsNow && here.usesResolvConf());
    boolean rescued = link.isBroken() && DefaultServer.answers(here);
    String message = "/etc/resolv.conf links to " + link.path.target() + ", " + state(link);
    Draft draft =
        Diagnosis.draft(harmful && !rescued ? Severity.ERROR : Severity.WARNING, message)
            .at(here.place())
            .about(link.path.target())
            .citing(link.path.link().orElseThrow(), "resolvers follow this link")
            .citing(link.file().evidence())
            .explaining(symptoms);
    if (link.ownerStopped().isPresent()) {
      return draft.restingOn(link.ownerStopped().get());
    }
    return link.path.isCircular() ? draft : draft.restingOn(link.file());
  }

  private static String state(Link link) {
    if (link.isBroken()) {
      String fault = link.path.isCircular() ? "links back in a circle" : "does not exist";
      return "which " + fault + ", so no nameserver is configured";
    }
    String owner = "but " + link.owner().orElseThrow() + ", which writes that file";
    return link.isStub()
        ? owner + " and answers at the address in it, is not running"
        : owner + ", is not running, so the file is gone after a reboot";
  }

  private static Draft mend(Draft draft, Link link) {
    link.owner()
        .filter(owner -> !link.here.runs(owner).is(true))
        .ifPresent(owner -> draft.fix("start the file's owner: systemctl enable --now " + owner));
    return draft.fix(
        Fix.of("replace the link with a plain file that lists your nameservers")
            .costing("the file does not follow changes of network"));
  }
}
