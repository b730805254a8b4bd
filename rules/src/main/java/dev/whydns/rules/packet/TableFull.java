package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.view.PlaceView;
import dev.whydns.view.datapath.ConnectionTable;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Kernel;
import java.util.List;
import java.util.Optional;

/** The connection table is at its limit, so new queries are dropped. */
public final class TableFull extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.CONNECTION_COUNT.ruleAtEachPlace("conntrack-table-full", TableFull::find);

  /** Entries expire all the time, so a full table is seldom read at exactly its limit. */
  private static final double FULL = 0.99;

  private static final double NEARLY_FULL = 0.9;

  private final Optional<Long> limit;

  private TableFull(Draft draft, Optional<Long> limit) {
    super(draft.fix(raise(limit)).fix("find what opens so many flows: conntrack -L"));
    this.limit = limit;
  }

  /** Returns nf_conntrack_max, if it is shown. */
  public Optional<Long> limit() {
    return limit;
  }

  private static Optional<TableFull> find(PlaceView here) {
    Datapath datapath = Datapath.of(here.view());
    Place node = here.place();
    ConnectionTable table = datapath.connectionTable(node);
    boolean logged = table.overflow().isPresent();
    double used = shareUsed(table).orElse(logged ? 1.0 : 0.0);
    if (used < NEARLY_FULL && !logged) {
      return Optional.empty();
    }
    Kernel kernel = datapath.kernelOf(node);
    List<Evidence> lost =
        datapath.lostLookups(place -> place.equals(node) || kernel.mayCarry(place));
    // The log's line may be from before the limit was raised.
    if (used < NEARLY_FULL && lost.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new TableFull(describe(node, table, used).explaining(lost), table.limit().value()));
  }

  private static Optional<Double> shareUsed(ConnectionTable table) {
    long limit = table.limit().value().orElse(0L);
    return limit > 0 ? table.size().value().map(size -> (double) size / limit) : Optional.empty();
  }

  private static Draft describe(Place node, ConnectionTable table, double used) {
    boolean full = used >= (table.overflow().isPresent() ? NEARLY_FULL : FULL);
    String notFull = used < NEARLY_FULL ? "has been full" : "is nearly full";
    String figures =
        shareUsed(table).isEmpty()
            ? ""
            : " (%s of %s entries now)".formatted(table.size(), table.limit());
    String message =
        "the connection table of %s %s%s, and a full table drops each new query"
            .formatted(node.name(), full ? "is full" : notFull, figures);
    return draft(full ? Severity.ERROR : Severity.WARNING, message)
        .at(node)
        .about("table")
        .citing(table.limit().evidence())
        .citing(table.size().evidence())
        .explaining(table.overflow().stream().toList());
  }

  private static Fix raise(Optional<Long> limit) {
    return Fix.of(
            "raise net.netfilter.nf_conntrack_max"
                + limit.map(most -> " to " + 2 * most).orElse(""))
        .costing("each entry takes some 300 bytes of the kernel's memory");
  }
}
