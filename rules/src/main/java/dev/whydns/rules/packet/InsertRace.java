package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kernel.FailedInserts;
import dev.whydns.kubernetes.Pod;
import dev.whydns.machine.Libc;
import dev.whydns.resolv.ResolverFlag;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.datapath.Kernel;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;

/**
 * {@code conntrack-insert-race}: two queries from one socket race for one entry of the connection
 * table, and the loser waits out its timeout.
 */
public final class InsertRace extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "conntrack-insert-race",
          context ->
              context
                  .places()
                  .flatMap(
                      node ->
                          node
                              .latest(FailedInserts.class)
                              .flatMap(counted -> at(context, node, counted))
                              .stream()));

  /** Any busy node collects a few over its life. */
  private static final int FEW = 10;

  private static final List<ResolverFlag> ONE_AT_A_TIME =
      List.of(
          ResolverFlag.SINGLE_REQUEST,
          ResolverFlag.SINGLE_REQUEST_REOPEN,
          ResolverFlag.USE_VC,
          ResolverFlag.NO_AAAA);

  private final long failed;

  private InsertRace(Draft draft, long failed) {
    super(draft);
    this.failed = failed;
  }

  /** Returns how many inserts have failed since the node booted. */
  public long failed() {
    return failed;
  }

  private static Optional<InsertRace> at(Context context, Place node, FailedInserts counted) {
    Snapshot snapshot = context.snapshot();
    Kernel kernel = Kernel.of(snapshot, node);
    List<Place> guests =
        context
            .places()
            .filter(
                place ->
                    Flows.mayBeGuestOf(place, node)
                        && Pod.of(place).filter(Pod::isDnsServer).isEmpty())
            .toList();
    List<Place> shown =
        guests.stream().filter(guest -> guest.file(FilePath.RESOLV_CONF).isKnown()).toList();
    List<Place> clients =
        (shown.isEmpty() ? guests : shown)
            .stream()
                .filter(guest -> Layers.resolvConf(snapshot, guest).value().isPresent())
                .toList();
    List<Place> racing =
        clients.stream().filter(client -> races(snapshot, kernel, client)).toList();
    boolean hostSerialises =
        guests.isEmpty()
            && Layers.resolvConf(snapshot, node).value().isPresent()
            && !kernel.services().areProxied()
            && !races(snapshot, kernel, node);
    boolean rising = counted.earlier().filter(before -> before < counted.total()).isPresent();
    if (counted.total() == 0
        || (counted.earlier().isPresent() && !rising)
        || (racing.isEmpty() && !clients.isEmpty())
        || hostSerialises) {
      return Optional.empty();
    }
    List<Evidence> lost =
        Flows.lostLookups(
            context,
            place ->
                racing.isEmpty()
                    ? place.equals(node) || guests.contains(place)
                    : racing.contains(place));
    Draft draft =
        Diagnosis.draft(
                rising || counted.total() >= FEW ? Severity.WARNING : Severity.INFO,
                node.name()
                    + " has dropped "
                    + Prose.count(counted.total(), "packet", "packets")
                    + " that lost a race for an entry of the connection table, as A and AAAA"
                    + " queries"
                    + racing.stream().findFirst().map(client -> " from " + client).orElse("")
                    + " do when sent together through NAT; each costs a timeout, 5 s by default")
            .at(node)
            .about("insert_failed")
            .citing(
                counted.span(),
                rising
                    ? "this has risen since it was last shown"
                    : "this counts the dropped packets")
            .explaining(rising || counted.total() >= FEW ? lost : List.of())
            .fix(
                "run a DNS cache on each node, such as NodeLocal DNSCache, so that queries pass no"
                    + " NAT")
            .fix(
                Fix.of("give the clients 'options single-request-reopen'")
                    .costing("musl, as on Alpine, ignores it"));
    return Optional.of(
        new InsertRace(
            racing.isEmpty() ? draft.toBeConfirmedBy(Need.file(FilePath.RESOLV_CONF)) : draft,
            counted.total()));
  }

  private static boolean races(Snapshot snapshot, Kernel kernel, Place client) {

    ResolverSettings settings =
        Libc.of(client)
            .value()
            .orElseThrow()
            .reader()
            .read(Layers.resolvConf(snapshot, client).value().orElseThrow());
    return ONE_AT_A_TIME.stream().noneMatch(settings::has)
        && settings.nameservers().stream()
            .limit(1)
            .map(Located::value)
            .anyMatch(server -> !server.isSelf() && !kernel.services().isCached(server));
  }
}
