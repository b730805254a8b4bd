package dev.whydns.rules.hosts;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.hosts.HostsFile;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.machine.Activity;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code hostname-unresolvable}: no source resolves the machine's own name. */
public final class HostNameUnresolvable extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "hostname-unresolvable",
          context ->
              Probes.everywhere(context)
                  .flatMap(
                      probes -> Stream.concat(check(probes).stream(), localhost(probes).stream())));

  /** Programs that look up no name but the machine's own. */
  private static final Set<String> ASK_FOR_OWN_NAME =
      Set.of("sudo", "hostname", SeenLookup.GET_LOCAL_HOST);

  private static final DomainName LOCALHOST = DomainName.of("localhost");

  private final DomainName hostName;

  private HostNameUnresolvable(Draft draft, DomainName hostName) {
    super(draft);
    this.hostName = hostName;
  }

  public DomainName hostName() {
    return hostName;
  }

  private static Optional<HostNameUnresolvable> check(Probes probes) {
    return probes
        .hostName()
        .or(
            () ->
                probes
                    .seen()
                    .filter(
                        seen ->
                            seen.isFailure()
                                && (ASK_FOR_OWN_NAME.contains(seen.program())
                                    || (probes.place().kind() == Place.Kind.NODE
                                        && seen.name().equals(probes.place().name()))))
                    .map(seen -> new Word(seen.name(), seen.span()))
                    .findFirst())
        .flatMap(name -> seenToFail(probes, name).or(() -> foreseen(probes, name)));
  }

  private static Optional<HostNameUnresolvable> localhost(Probes probes) {
    boolean unlisted =
        probes
            .hostsFile()
            .map(hosts -> hosts.linesNaming(LOCALHOST).isEmpty() && !hosts.mayHide(LOCALHOST))
            .orElse(probes.place().file(FilePath.HOSTS).isAbsent());
    List<Evidence> failures =
        probes
            .seen()
            .filter(
                seen ->
                    unlisted
                        && seen.isFailure()
                        && !seen.isDirect()
                        && seen.domainName().equals(LOCALHOST))
            .map(SeenLookup::evidence)
            .toList();
    if (failures.isEmpty()) {
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.warning("localhost is not in the hosts file, and no other source resolves it")
            .at(probes.place())
            .about(LOCALHOST);
    probes
        .hostsFile()
        .flatMap(file -> file.lines().findFirst())
        .ifPresent(line -> draft.citing(line.span(), "no entry of this file gives the name"));
    draft
        .restingOn(Layers.hostsFile(probes.context().snapshot(), probes.place()))
        .explaining(failures)
        .fix("add the lines '127.0.0.1 localhost' and '::1 localhost' to /etc/hosts");
    return Optional.of(new HostNameUnresolvable(draft, LOCALHOST));
  }

  private static Optional<HostNameUnresolvable> seenToFail(Probes probes, Word name) {
    List<SeenLookup> failures =
        probes
            .seen()
            .filter(
                seen ->
                    seen.isFailure()
                        && !seen.isDirect()
                        && seen.domainName().equals(DomainName.of(name.text()))
                        && probes.trace(seen).outcome() != Outcome.ANSWERED)
            .toList();
    return failures.stream()
        .findFirst()
        .map(first -> describe(probes, name, probes.trace(first), failures));
  }

  private static Optional<HostNameUnresolvable> foreseen(Probes probes, Word name) {
    Lookup lookup = Lookup.of(name.text()).from(probes.place());
    boolean kubelet =
        Activity.of(probes.place(), Program.KUBELET).is(true)
            || probes.place().latest(KubeletSettings.class).isPresent();
    boolean seenToWork =
        probes
            .seen()
            .anyMatch(
                seen -> !seen.isFailure() && seen.domainName().equals(DomainName.of(name.text())));
    return (kubelet
            ? Stream.of(lookup, lookup.by(Client.GO))
            : Stream.of(lookup).filter(any -> !seenToWork))
        .map(probes.context()::trace)
        .filter(
            trace ->
                trace.outcome() == Outcome.DENIED
                    && probes.hostsFile().isPresent()
                    && !trace.assumptions().contains(Assumption.PLAIN_NSSWITCH))
        .findFirst()
        .map(trace -> describe(probes, name, trace, List.of()));
  }

  private static HostNameUnresolvable describe(
      Probes probes, Word name, Trace trace, List<SeenLookup> failures) {
    boolean go = trace.client().equals(Client.GO);
    Draft draft =
        Diagnosis.warning(
                "this machine's own name, "
                    + name
                    + ", is not in the hosts file, and no other source resolves it"
                    + (go ? " for Go programs such as the kubelet" : ""))
            .at(probes.place())
            .about(name.text())
            .citing(name.span(), "this is the host name")
            .explaining(failures.stream().map(SeenLookup::evidence).toList());
    Fact<HostsFile> hosts = Layers.hostsFile(probes.context().snapshot(), probes.place());
    hosts
        .value()
        .flatMap(file -> file.lines().findFirst())
        .ifPresent(line -> draft.citing(line.span(), "no entry of this file gives the name"));
    Optional<IpAddress> address =
        AddressTable.of(probes.place()).stream()
            .map(AddressTable.Entry::address)
            .filter(own -> !own.isLoopback() && !own.isV6())
            .findFirst();
    Function<IpAddress, List<Edit>> entry =
        own ->
            hosts.value().stream()
                .map(file -> Edit.append(file.source(), own + " " + name))
                .toList();
    Fix add =
        Fix.of(
            "add a line '"
                + address.map(IpAddress::toString).orElse("ADDRESS")
                + " "
                + name
                + "' to /etc/hosts");
    draft
        .restingOn(hosts)
        .breaking(trace)
        .fix(
            address
                .map(entry)
                .map(add::editing)
                .orElseGet(() -> add.askingFor("an address of this machine", entry)));
    if (!go && !probes.libc().musl()) {
      draft.fix(
          Fix.of("add myhostname to the end of the hosts line of nsswitch.conf")
              .costing("Go's own resolver does not use it")
              .editing(HostsLineEdits.addLast(probes.place(), "myhostname")));
    }
    return new HostNameUnresolvable(draft, DomainName.of(name.text()));
  }
}
