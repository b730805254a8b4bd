package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverFlag;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.datapath.ConnectionTable;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.ServiceProxy;
import java.util.List;
import java.util.Optional;

/**
 * Two queries from one socket race for one entry of the connection table, and the loser waits out
 * its timeout.
 */
public final class InsertRace extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.FAILED_INSERTS.ruleAtEachPlace("conntrack-insert-race", InsertRace::find);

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
    super(
        draft
            .fix(
                "run a DNS cache on each node, such as NodeLocal DNSCache, so that queries pass no"
                    + " NAT")
            .fix(
                Fix.of("give the clients 'options single-request-reopen'")
                    .costing("musl, as on Alpine, ignores it")));
    this.failed = failed;
  }

  /** Returns how many inserts have failed since the node booted. */
  public long failed() {
    return failed;
  }

  private static Optional<InsertRace> find(PlaceView node) {
    Datapath datapath = Datapath.of(node.view());
    ConnectionTable table = datapath.connectionTable(node.place());
    long failed = table.failedInserts().map(Located::value).orElse(0L);
    if (failed <= table.earlierFailedInserts().orElse(0L)) {
      return Optional.empty();
    }
    ServiceProxy services = datapath.kernelOf(node.place()).services();
    List<Place> guests = datapath.clientsOn(node.place());
    List<PlaceView> clients = withKnownResolver(node.view(), guests);
    List<Place> racing =
        clients.stream().filter(client -> races(client, services)).map(PlaceView::place).toList();
    boolean onlyHostAsks =
        guests.isEmpty() && !services.isPresent() && node.settings().value().isPresent();
    boolean ruledOut =
        onlyHostAsks ? !races(node, services) : racing.isEmpty() && !clients.isEmpty();
    if (ruledOut) {
      return Optional.empty();
    }
    List<Evidence> lost =
        datapath.lostLookups(
            racing.isEmpty()
                ? place -> place.equals(node.place()) || guests.contains(place)
                : racing::contains);
    return Optional.of(new InsertRace(describe(node.place(), table, racing, lost), failed));
  }

  /** A resolv.conf that is shown outranks those that are only generated. */
  private static List<PlaceView> withKnownResolver(View view, List<Place> guests) {
    List<Place> shown =
        guests.stream().filter(guest -> guest.file(FilePath.RESOLV_CONF).isKnown()).toList();
    List<Place> clients = shown.isEmpty() ? guests : shown;
    return clients.stream()
        .map(view::at)
        .filter(client -> client.settings().value().isPresent())
        .toList();
  }

  private static boolean races(PlaceView client, ServiceProxy services) {
    ResolverSettings settings = client.settings().value().orElseThrow();
    IpAddress first =
        settings.nameservers().stream().map(Located::value).findFirst().orElse(IpAddress.LOOPBACK);
    return ONE_AT_A_TIME.stream().noneMatch(settings::has)
        && !first.isSelf()
        && !services.isCached(first);
  }

  private static Draft describe(
      Place node, ConnectionTable table, List<Place> racing, List<Evidence> lost) {
    Located<Long> failed = table.failedInserts().orElseThrow();
    boolean rising = table.earlierFailedInserts().isPresent();
    String message =
        ("%s has dropped %s that lost a race for an entry of the connection table, as A and AAAA"
             + " queries%s do when sent together through NAT; each costs a timeout, 5 s by default")
            .formatted(
                node.name(),
                Prose.count(failed.value(), "packet", "packets"),
                racing.isEmpty() ? "" : " from " + racing.get(0));
    Draft draft =
        rising || failed.value() >= FEW
            ? warning(message).explaining(lost)
            : draft(Severity.INFO, message);
    if (racing.isEmpty()) {
      draft.toBeConfirmedBy(Need.file(FilePath.RESOLV_CONF));
    }
    return draft
        .at(node)
        .about("insert_failed")
        .citing(
            failed.span(),
            rising ? "this has risen since it was last shown" : "this counts the dropped packets");
  }
}
