package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.Activity;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.Libc;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.host.DnsReach;
import dev.whydns.simulation.host.Probes;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.step.Arrival;
import dev.whydns.view.step.NoListener;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code resolv-local-server-absent}: a nameserver is this machine, and nothing listens there. */
public final class LocalServerAbsent extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolv-local-server-absent",
          context ->
              context
                  .places()
                  .flatMap(
                      place ->
                          ResolvFile.readByLibc(place).or(() -> impliedByRefusal(place)).stream())
                  .flatMap(file -> check(new Probes(context, file.place()), file)));

  private static final List<Program> SERVERS =
      List.of(Program.DNSMASQ, Program.COREDNS, Program.OTHER_DNS_SERVER);
  private static final Cidr STUBS = new Cidr(IpAddress.of("127.0.0.52"), 30);

  private final IpAddress server;

  private LocalServerAbsent(Draft draft, IpAddress server) {
    super(draft);
    this.server = server;
  }

  public IpAddress server() {
    return server;
  }

  /** A server of this machine that takes no queries, and what shows it. */
  private record Dead(Located<IpAddress> server, Trace trace, Fact<Boolean> proof) {}

  private static Stream<LocalServerAbsent> check(Probes probes, ResolvFile file) {
    List<Located<IpAddress>> servers = file.settings().nameservers();
    List<Dead> dead =
        servers.stream()
            .filter(server -> isThisMachine(file.place(), server.value()))
            .flatMap(server -> probe(probes, server, servers.size() == 1).stream())
            .toList();
    boolean all = dead.size() == servers.size() && !file.settings().nameserversUnknown();
    return dead.stream().map(one -> describe(probes, file, one, all));
  }

  /** The loopback of a container with its own network has a diagnosis of its own. */
  private static boolean isThisMachine(Place place, IpAddress address) {
    return address.isSelf()
        ? place.kind() == Place.Kind.NODE || Network.sharesHostNetwork(place)
        : AddressTable.of(Network.namespaceOf(place)).stream()
            .anyMatch(entry -> entry.address().equals(address));
  }

  private static Optional<Dead> probe(Probes probes, Located<IpAddress> server, boolean alone) {
    Trace trace = probes.ask(View.OUTSIDE_NAME, server.value());
    Endpoint endpoint = Endpoint.dns(server.value());
    List<SeenLookup> sentThere =
        probes
            .seen()
            .filter(
                seen ->
                    isRefusedByAll(seen)
                        || seen.server()
                            .map(endpoint::equals)
                            .orElse(
                                alone
                                    && (seen.isDirect()
                                        || DnsReach.usesResolvConf(probes.place()))))
            .toList();
    boolean refused =
        sentThere.stream().anyMatch(seen -> seen.result() == SeenLookup.Result.PORT_CLOSED);
    if ((trace.steps(Arrival.class).findAny().isPresent() && !refused)
        || sentThere.stream().anyMatch(seen -> seen.isDirect() && !isLost(seen))) {
      return Optional.empty();
    }
    Fact<SocketTable.Listener> socket =
        SocketTable.listenerAt(
            Network.namespaceOf(probes.place()), SocketTable.Protocol.UDP, endpoint);
    Optional<Fact<Boolean>> proof =
        trace
            .decisions(NoListener.class)
            .map(NoListener::proof)
            .findFirst()
            .or(() -> Optional.of(socket.map(listener -> true)).filter(Fact::isAbsent));
    if (proof.isPresent() || socket.isKnown()) {
      return proof.map(fact -> new Dead(server, trace, fact));
    }
    boolean mayBeServed =
        SERVERS.stream().anyMatch(program -> Activity.of(probes.place(), program).is(true))
            || STUBS.contains(server.value());
    Optional<Fact<Boolean>> stopped =
        SERVERS.stream()
            .map(program -> Activity.of(probes.place(), program))
            .filter(running -> running.is(false))
            .findFirst();
    if (!mayBeServed
        && stopped.isPresent()
        && !sentThere.isEmpty()
        && sentThere.stream().allMatch(SeenLookup::isFailure)) {
      return Optional.of(
          new Dead(server, trace, socket.map(listener -> true).derivedFrom(stopped.get())));
    }
    if (refused || (!mayBeServed && sentThere.stream().anyMatch(LocalServerAbsent::isLost))) {
      return Optional.of(new Dead(server, trace, socket.map(listener -> true)));
    }
    socket.need().ifPresent(probes.context()::unchecked);
    return Optional.empty();
  }

  /** A client gives up only after it has tried every server, though it names just the last. */
  private static boolean isRefusedByAll(SeenLookup seen) {
    return seen.result() == SeenLookup.Result.PORT_CLOSED && !seen.serverChosen();
  }

  private static boolean isLost(SeenLookup seen) {
    return EnumSet.of(
            SeenLookup.Result.PORT_CLOSED, SeenLookup.Result.TIMED_OUT, SeenLookup.Result.TRY_AGAIN)
        .contains(seen.result());
  }

  private static LocalServerAbsent describe(
      Probes probes, ResolvFile file, Dead dead, boolean all) {
    IpAddress address = dead.server.value();
    Endpoint endpoint = Endpoint.dns(address);
    boolean libcAffected = DnsReach.usesResolvConf(file.place());
    List<Evidence> symptoms =
        probes
            .seen()
            .filter(
                seen ->
                    isRefusedByAll(seen)
                        || (seen.isFailure()
                            && seen.server()
                                .map(endpoint::equals)
                                .orElse(all && (libcAffected || seen.client().isPresent()))))
            .map(SeenLookup::evidence)
            .toList();
    Draft draft =
        Diagnosis.draft(
                all ? Severity.ERROR : Severity.WARNING,
                "the nameserver "
                    + address
                    + " is this machine, where nothing listens on port 53, so "
                    + (all
                        ? "every lookup that goes by resolv.conf fails"
                        : "only the other servers answer"))
            .at(file.place())
            .citing(dead.server.span(), "queries are sent here")
            .restingOn(dead.proof)
            .explaining(symptoms)
            .breaking(dead.trace)
            .fix(remedy(file.place(), address))
            .fix(
                Fix.of("list the network's own nameservers instead")
                    .costing("no local cache or per-domain routing")
                    .askingFor(
                        Words.SERVER,
                        other -> ResolvEdits.replaceServer(dead.server.span(), other)));
    if (!all) {
      draft.fix(Fix.of("delete its line").editing(ResolvEdits.deleteServer(dead.server.span())));
    }
    return new LocalServerAbsent(draft, address);
  }

  private static String remedy(Place place, IpAddress address) {
    if (!STUBS.contains(address)) {
      return "start the DNS server that should listen on " + address;
    }
    if (ResolvedHost.at(place).settings().listeners().isEmpty()) {
      return "link /etc/resolv.conf to "
          + ResolvConfMode.UPLINK_FILE
          + ", or set DNSStubListener=yes and restart systemd-resolved";
    }
    return "start systemd-resolved: systemctl enable --now systemd-resolved";
  }

  /** Without the file, a program's error message still names the server that it took from there. */
  private static Optional<ResolvFile> impliedByRefusal(Place place) {
    return LocalServer.refusals(place)
        .filter(seen -> !LocalServer.isFallback(place, seen))
        .findFirst()
        .map(
            seen ->
                ResolvConf.generated(
                    List.of(
                        new Word(seen.server().orElseThrow().address().toString(), seen.span())),
                    List.of(),
                    List.of()))
        .map(conf -> ResolvFile.of(place, conf, ResolvReader.dig(), Libc.of(place)));
  }
}
