package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.trace.Trace;
import dev.whydns.view.NameKinds;
import dev.whydns.view.View;
import dev.whydns.view.step.Arrival;
import dev.whydns.view.step.LeavesModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code resolv-nameserver-fails}: a machine's nameserver, which is another machine, gives it no
 * answers.
 */
public final class NameserverFails extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolv-nameserver-fails",
          context ->
              context
                  .places()
                  .filter(place -> place.kind() == Place.Kind.NODE)
                  .flatMap(place -> check(new Probes(context, place)).stream()));

  private static final Map<Result, String> FAULTS =
      Map.of(
          Result.TIMED_OUT,
          "does not reply",
          Result.PORT_CLOSED,
          "has no DNS server listening",
          Result.REFUSED,
          "refuses this machine's queries");

  private final IpAddress server;

  private NameserverFails(Draft draft, IpAddress server) {
    super(draft);
    this.server = server;
  }

  public IpAddress server() {
    return server;
  }

  /**
   * A lookup failed at the first server and none worked by resolv.conf, yet a server named by hand
   * answers.
   */
  private static Optional<NameserverFails> check(Probes probes) {
    List<Located<IpAddress>> servers =
        probes.settings().map(ResolverSettings::nameservers).orElse(List.of());
    if (servers.isEmpty() || !isBeyondModel(probes, servers.get(0).value())) {
      return Optional.empty();
    }
    if (probes.seen().anyMatch(seen -> !seen.isFailure() && !isSentElsewhere(seen, servers))) {
      return passedOver(probes, servers);
    }
    Located<IpAddress> first = servers.get(0);
    Optional<SeenLookup> control =
        probes
            .seen()
            .filter(seen -> !seen.isFailure() && !NameKinds.looksPrivate(seen.domainName()))
            .findFirst();
    return probes
        .seen()
        .filter(
            seen ->
                control.isPresent()
                    && FAULTS.containsKey(seen.result())
                    && !seen.tcp()
                    && !isSentElsewhere(seen, servers)
                    && (seen.isDirect() || seen.server().isPresent()))
        .findFirst()
        .map(failed -> describe(probes, first, failed, control.orElseThrow()));
  }

  /** The first server is silent, and a later one answers. */
  private static Optional<NameserverFails> passedOver(
      Probes probes, List<Located<IpAddress>> servers) {
    Located<IpAddress> first = servers.get(0);
    List<SeenLookup> sentThere =
        probes
            .seen()
            .filter(seen -> seen.server().equals(Optional.of(Endpoint.dns(first.value()))))
            .toList();
    if (servers.size() == 1
        || sentThere.isEmpty()
        || !sentThere.stream().allMatch(seen -> seen.result() == Result.TIMED_OUT && !seen.tcp())) {
      return Optional.empty();
    }
    Draft draft =
        Diagnosis.warning(
                "the first nameserver, "
                    + first
                    + ", does not reply, so each lookup waits for it before the next one is asked")
            .at(probes.place())
            .citing(first.span(), "queries are sent here first")
            .explaining(sentThere.stream().map(SeenLookup::evidence).toList())
            .fix(
                "take "
                    + first
                    + " out of resolv.conf, through the program that manages the file if there is"
                    + " one, or bring that server back");
    return Optional.of(new NameserverFails(draft, first.value()));
  }

  private static boolean isSentElsewhere(SeenLookup seen, List<Located<IpAddress>> servers) {
    return seen.server()
        .filter(
            server ->
                servers.stream().noneMatch(listed -> Endpoint.dns(listed.value()).equals(server)))
        .isPresent();
  }

  /** Where the model can follow the query to its end, another rule knows why it fails. */
  private static boolean isBeyondModel(Probes probes, IpAddress server) {
    Trace trace = probes.ask(View.OUTSIDE_NAME, server);
    return Network.hostOf(probes.context().snapshot(), probes.place(), server).isEmpty()
        && trace.steps(LeavesModel.class).findAny().isPresent()
        && trace.steps(Arrival.class).findAny().isEmpty();
  }

  private static NameserverFails describe(
      Probes probes, Located<IpAddress> server, SeenLookup failed, SeenLookup control) {
    IpAddress other = control.server().orElseThrow().address();
    Draft draft =
        Diagnosis.error(
                "the nameserver "
                    + server
                    + " "
                    + FAULTS.get(failed.result())
                    + ", though "
                    + other
                    + " answers from here")
            .at(probes.place())
            .citing(server.span(), "queries are sent here")
            .citing(List.of(failed.evidence(), control.evidence()))
            .explaining(failed.evidence())
            .explaining(
                ResolvFile.failures(probes.place(), seen -> seen.result() != Result.NXDOMAIN))
            .breaking(probes.trace(failed))
            .fix(
                "check that "
                    + server
                    + " is the right address, that its DNS server runs and admits this machine, and"
                    + " that no firewall or VPN is in the way")
            .fix(
                Fix.of(
                        "use "
                            + other
                            + " instead, through the program that manages resolv.conf if there is"
                            + " one")
                    .costing("names that only " + server + " holds stay unresolved"));
    return new NameserverFails(draft, server.value());
  }
}
