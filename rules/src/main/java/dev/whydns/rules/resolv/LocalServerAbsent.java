package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.programs.Servers;
import dev.whydns.view.step.Arrival;
import dev.whydns.view.step.NoListener;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A nameserver is this machine, and nothing listens there. */
public final class LocalServerAbsent extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF
          .or(HostTopics.CLOSED_PORT)
          .rule("resolv-local-server-absent", LocalServerAbsent::find);

  private static final List<Program> SERVERS =
      List.of(
          Program.DNSMASQ,
          Program.UNBOUND,
          Program.BIND,
          Program.COREDNS,
          Program.OTHER_DNS_SERVER);
  private static final Set<Result> NO_REPLY =
      Set.of(Result.PORT_CLOSED, Result.TIMED_OUT, Result.TRY_AGAIN);

  /** The addresses of systemd-resolved. */
  private static final Cidr STUBS = new Cidr(IpAddress.of("127.0.0.52"), 30);

  private final IpAddress server;

  private LocalServerAbsent(PlaceView here, Located<IpAddress> server, Fact<?> proof, boolean all) {
    super(mend(describe(here, server, all).restingOn(proof), here, server, all));
    this.server = server.value();
  }

  public IpAddress server() {
    return server;
  }

  private static List<LocalServerAbsent> find(Context context) {
    List<LocalServerAbsent> found = new ArrayList<>();
    for (PlaceView here : context.view().places()) {
      Optional<ResolverSettings> file = ResolvFile.shown(here).map(ResolvFile::settings);
      List<Located<IpAddress>> servers =
          file.map(ResolverSettings::nameservers).orElseGet(() -> namedByError(here));
      Map<Located<IpAddress>, Fact<?>> dead = new LinkedHashMap<>();
      for (Located<IpAddress> server : servers) {
        if (isThisMachine(here, server.value())) {
          proofOfAbsence(context, here, Endpoint.dns(server.value()), servers.size() == 1)
              .ifPresent(proof -> dead.put(server, proof));
        }
      }
      boolean all =
          dead.size() == servers.size()
              && file.filter(ResolverSettings::nameserversUnknown).isEmpty();
      dead.forEach((server, proof) -> found.add(new LocalServerAbsent(here, server, proof, all)));
    }
    return found;
  }

  /** Without the file, a program's error message still names the server that it took from there. */
  private static List<Located<IpAddress>> namedByError(PlaceView here) {
    return DefaultServer.closedPorts(here)
        .filter(server -> !DefaultServer.isDefault(here, server.value()))
        .limit(1)
        .toList();
  }

  /** The loopback of a container with its own network has a diagnosis of its own. */
  private static boolean isThisMachine(PlaceView here, IpAddress address) {
    return address.isSelf()
        ? here.place().kind() == Place.Kind.NODE || here.sharesHostNetwork()
        : here.view().at(here.namespace()).addresses().value().orElse(List.of()).contains(address);
  }

  /** Returns what shows that nothing listens. It is an unknown fact if only lookups suggest it. */
  private static Optional<Fact<Boolean>> proofOfAbsence(
      Context context, PlaceView here, Endpoint server, boolean onlyServer) {
    Trace trace = here.ask(View.OUTSIDE_NAME, server);
    List<SeenLookup> sent =
        here.seen().filter(seen -> wentTo(here, seen, server, onlyServer)).toList();
    boolean refused = sent.stream().anyMatch(seen -> seen.result() == Result.PORT_CLOSED);
    boolean replied =
        sent.stream().anyMatch(seen -> seen.isDirect() && !NO_REPLY.contains(seen.result()));
    if (replied || (trace.has(Arrival.class) && !refused)) {
      return Optional.empty();
    }
    if (trace.has(NoListener.class)) {
      return trace.decisions(NoListener.class).map(NoListener::proof).findFirst();
    }
    Fact<Boolean> socket = here.hasSocket(server);
    if (socket.isKnown()) {
      return socket.is(false) ? Optional.of(socket) : Optional.empty();
    }
    List<Fact<Boolean>> running = SERVERS.stream().map(here::runs).toList();
    boolean mayBeServed =
        running.stream().anyMatch(runs -> runs.is(true)) || STUBS.contains(server.address());
    Optional<Fact<Boolean>> stopped = running.stream().filter(runs -> runs.is(false)).findFirst();
    boolean allFailed = !sent.isEmpty() && sent.stream().allMatch(SeenLookup::isFailure);
    if (!mayBeServed && allFailed && stopped.isPresent()) {
      return stopped.map(socket::derivedFrom);
    }
    if (refused
        || (!mayBeServed && sent.stream().map(SeenLookup::result).anyMatch(NO_REPLY::contains))) {
      return Optional.of(socket);
    }
    socket.need().ifPresent(context::unchecked);
    return Optional.empty();
  }

  private static boolean wentTo(PlaceView here, SeenLookup seen, Endpoint server, boolean noOther) {
    // A client reports a closed port only after trying every server, though it names just the last.
    if (seen.result() == Result.PORT_CLOSED && !seen.serverChosen()) {
      return true;
    }
    return seen.server().map(server::equals).orElse(noOther && here.usesResolvConf(seen));
  }

  private static Draft describe(PlaceView here, Located<IpAddress> server, boolean all) {
    Endpoint endpoint = Endpoint.dns(server.value());
    String message = "the nameserver %s is this machine, where nothing listens on port 53, so %s";
    String effect =
        all ? "every lookup that goes by resolv.conf fails" : "only the other servers answer";
    return Diagnosis.draft(
            all ? Severity.ERROR : Severity.WARNING, message.formatted(server, effect))
        .at(here.place())
        .about(server.value())
        .citing(server.span(), "queries are sent here")
        .explaining(here.seenLines(seen -> seen.isFailure() && wentTo(here, seen, endpoint, all)))
        .breaking(here.ask(View.OUTSIDE_NAME, endpoint));
  }

  private static Draft mend(Draft draft, PlaceView here, Located<IpAddress> server, boolean all) {
    draft
        .fix(startServer(here, server.value()))
        .fix(
            Fix.of("list the network's own nameservers instead")
                .costing("no local cache or per-domain routing")
                .askingFor(Words.SERVER, other -> ResolvEdits.replaceServer(server.span(), other)));
    return all
        ? draft
        : draft.fix(Fix.of("delete its line").editing(ResolvEdits.deleteServer(server.span())));
  }

  private static String startServer(PlaceView here, IpAddress address) {
    if (!STUBS.contains(address)) {
      return "start the DNS server that should listen on " + address;
    }
    boolean stubOff =
        Servers.of(here.view())
            .resolved(here.place())
            .filter(resolved -> resolved.settings().listeners().isEmpty())
            .isPresent();
    return stubOff
        ? "link /etc/resolv.conf to "
            + ResolvConfMode.UPLINK_FILE
            + ", or set DNSStubListener=yes and restart systemd-resolved"
        : "start systemd-resolved: systemctl enable --now systemd-resolved";
  }
}
