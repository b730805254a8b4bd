package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.Activity;
import dev.whydns.machine.Inode;
import dev.whydns.simulation.host.DnsReach;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code resolv-dangling-link}: resolv.conf links to a file that is absent, or whose owner is
 * stopped.
 */
public final class DanglingLink extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolv-dangling-link",
          context -> context.places().flatMap(place -> check(context, place).stream()));

  private static final Map<FilePath, Program> OWNERS =
      Map.of(
          FilePath.of("/run/systemd/resolve"),
          Program.RESOLVED,
          FilePath.of("/run/NetworkManager"),
          Program.NETWORK_MANAGER);

  private final FilePath target;

  private DanglingLink(Draft draft, FilePath target) {
    super(draft);
    this.target = target;
  }

  /** Returns the path at the end of the links. */
  public FilePath target() {
    return target;
  }

  private static Optional<DanglingLink> check(Context context, Place place) {
    Optional<Inode> link =
        Inode.at(place, FilePath.RESOLV_CONF).filter(inode -> inode.target().isPresent());
    FilePath target = Inode.resolve(place, FilePath.RESOLV_CONF);
    Fact<Source> file =
        Stream.of(FilePath.RESOLV_CONF, target.folder())
            .map(place::file)
            .filter(Fact::isAbsent)
            .findFirst()
            .orElseGet(() -> place.file(FilePath.RESOLV_CONF));
    boolean suspected = LocalServer.seenToFallBack(place) && Inode.at(place, target).isEmpty();
    Optional<Program> owner = Optional.ofNullable(OWNERS.get(target.folder()));
    Optional<Fact<Boolean>> stopped =
        owner.map(program -> Activity.of(place, program)).filter(running -> running.is(false));
    boolean circular = Inode.at(place, target).flatMap(Inode::target).isPresent();
    // What a stopped owner leaves behind still works until the next boot, unless it names the
    // owner's stub.
    boolean leftOver = file.isKnown() || Inode.at(place, target).isPresent();
    if (link.isEmpty() || (!file.isAbsent() && !circular && !suspected && stopped.isEmpty())) {
      return Optional.empty();
    }
    boolean gone = file.isAbsent() || circular || suspected;
    boolean stub = target.fileName().equals("stub-resolv.conf");
    boolean failsNow = gone || stub || !leftOver;
    List<Evidence> symptoms = ResolvFile.failures(place, seen -> failsNow);
    boolean harmful =
        (gone || stub || !symptoms.isEmpty())
            && (DnsReach.usesResolvConf(place) || !symptoms.isEmpty())
            && !(gone && LocalServer.answersDefault(context, place));
    String state =
        gone
            ? (circular ? ", which links back in a circle" : ", which does not exist")
                + ", so no nameserver is configured"
            : ", but "
                + owner.orElseThrow()
                + ", which writes that file"
                + (stub
                    ? " and answers at the address in it, is not running"
                    : ", is not running, so the file is gone after a reboot");
    Draft draft =
        Diagnosis.draft(
                harmful ? Severity.ERROR : Severity.WARNING,
                "/etc/resolv.conf links to " + target + state)
            .at(place)
            .about(target)
            .citing(link.get().span(), "resolvers follow this link")
            .citing(file.evidence())
            .explaining(symptoms);
    stopped.ifPresentOrElse(
        draft::restingOn,
        () -> file.need().filter(need -> !circular).ifPresent(draft::toBeConfirmedBy));
    owner
        .filter(program -> !Activity.of(place, program).is(true))
        .ifPresent(
            program -> draft.fix("start the file's owner: systemctl enable --now " + program));
    draft.fix(
        Fix.of("replace the link with a plain file that lists your nameservers")
            .costing("the file does not follow changes of network"));
    return Optional.of(new DanglingLink(draft, target));
  }
}
