package dev.whydns.rules.hosts;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.cluster.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** No source resolves the machine's own name, or localhost. */
public final class HostNameUnresolvable extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_HOSTS_FILE
          .or(HostTopics.anyLookup(HostNameUnresolvable::failedInProgram))
          .rule("hostname-unresolvable", HostNameUnresolvable::find);

  /** Programs that look up no name but the machine's own. */
  private static final Set<String> ASK_FOR_OWN_NAME =
      Set.of("sudo", "hostname", SeenLookup.GET_LOCAL_HOST);

  private static final DomainName LOCALHOST = DomainName.of("localhost");

  private final DomainName hostName;

  private HostNameUnresolvable(PlaceView here, Word name, Trace trace, List<Evidence> symptoms) {
    super(mend(describe(here, name, trace).explaining(symptoms), here, name, trace));
    this.hostName = DomainName.of(name.text());
  }

  private HostNameUnresolvable(PlaceView here, List<Evidence> symptoms) {
    super(
        citeHostsFile(
                here,
                Diagnosis.warning(
                    "localhost is not in the hosts file, and no other source resolves it"))
            .about(LOCALHOST)
            .explaining(symptoms)
            .fix("add the lines '127.0.0.1 localhost' and '::1 localhost' to /etc/hosts"));
    this.hostName = LOCALHOST;
  }

  public DomainName hostName() {
    return hostName;
  }

  private static List<HostNameUnresolvable> find(Context context) {
    List<HostNameUnresolvable> found = new ArrayList<>();
    for (PlaceView here : context.view().origins()) {
      ownName(here)
          .flatMap(name -> seenToFail(here, name).or(() -> foreseen(here, name)))
          .ifPresent(found::add);
      List<Evidence> failures =
          here.seenLines(seen -> failedInProgram(seen) && seen.domainName().equals(LOCALHOST));
      if (!failures.isEmpty() && lacksLocalhost(here)) {
        found.add(new HostNameUnresolvable(here, failures));
      }
    }
    return found;
  }

  private static boolean failedInProgram(SeenLookup seen) {
    return seen.isFailure() && !seen.isDirect();
  }

  private static Optional<Word> ownName(PlaceView here) {
    if (here.hostName().isPresent()) {
      return here.hostName();
    }
    boolean node = here.place().kind() == Place.Kind.NODE;
    return here.seen()
        .filter(SeenLookup::isFailure)
        .filter(
            seen ->
                ASK_FOR_OWN_NAME.contains(seen.program())
                    || (node && seen.name().equals(here.place().name())))
        .map(seen -> new Word(seen.name(), seen.span()))
        .findFirst();
  }

  private static boolean lacksLocalhost(PlaceView here) {
    return here.hostsFile()
        .value()
        .map(hosts -> hosts.linesNaming(LOCALHOST).isEmpty() && !hosts.mayHide(LOCALHOST))
        .orElse(here.hostsFile().isAbsent());
  }

  private static Stream<SeenLookup> lookupsOf(PlaceView here, Word name) {
    return here.seen().filter(seen -> seen.domainName().equals(DomainName.of(name.text())));
  }

  private static Optional<HostNameUnresolvable> seenToFail(PlaceView here, Word name) {
    List<SeenLookup> failures =
        lookupsOf(here, name)
            .filter(seen -> failedInProgram(seen) && here.trace(seen).outcome() != Outcome.ANSWERED)
            .toList();
    return failures.stream()
        .findFirst()
        .map(
            first ->
                new HostNameUnresolvable(
                    here, name, here.trace(first), here.seenLines(failures::contains)));
  }

  private static Optional<HostNameUnresolvable> foreseen(PlaceView here, Word name) {
    boolean kubelet = ClusterView.of(here.view()).hasKubelet(here.place());
    boolean seenToWork = lookupsOf(here, name).anyMatch(seen -> !seen.isFailure());
    if (here.hostsFile().value().isEmpty() || (seenToWork && !kubelet)) {
      return Optional.empty();
    }
    Lookup lookup = Lookup.of(name.text()).from(here.place());
    return (kubelet ? Stream.of(lookup, lookup.by(Client.GO)) : Stream.of(lookup))
        .map(here.view()::trace)
        .filter(trace -> trace.outcome() == Outcome.DENIED)
        .filter(trace -> !trace.assumptions().contains(Assumption.PLAIN_NSSWITCH))
        .findFirst()
        .map(trace -> new HostNameUnresolvable(here, name, trace, List.of()));
  }

  private static Draft describe(PlaceView here, Word name, Trace trace) {
    String message =
        "this machine's own name, %s, is not in the hosts file, and no other source resolves it%s";
    String whom = trace.client().equals(Client.GO) ? " for Go programs such as the kubelet" : "";
    Draft draft =
        Diagnosis.warning(message.formatted(name, whom))
            .citing(name.span(), "this is the host name");
    return citeHostsFile(here, draft).about(name.text()).breaking(trace);
  }

  private static Draft citeHostsFile(PlaceView here, Draft draft) {
    here.hostsFile()
        .value()
        .flatMap(file -> file.lines().findFirst())
        .ifPresent(line -> draft.citing(line.span(), "no entry of this file gives the name"));
    return draft.at(here.place()).restingOn(here.hostsFile());
  }

  private static Draft mend(Draft draft, PlaceView here, Word name, Trace trace) {
    draft.fix(HostsEdits.addOwnName(here, name));
    if (trace.client().equals(Client.GO) || here.libc().equals(Client.MUSL)) {
      return draft;
    }
    return draft.fix(
        Fix.of("add myhostname to the end of the hosts line of nsswitch.conf")
            .costing("Go's own resolver does not use it")
            .editing(HostsLineEdits.addLast(here, "myhostname")));
  }
}
