package dev.whydns.simulation;

import static java.util.stream.Collectors.joining;

import dev.whydns.machine.ClassSet;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.trace.Decision;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.model.Prediction;
import dev.whydns.view.step.LeavesModel;
import java.time.Duration;
import java.util.List;

record WalkedTrace(
    Snapshot snapshot,
    Lookup lookup,
    Place origin,
    Client client,
    Resolution resolution,
    List<Query> queries,
    List<Step> steps,
    ClassSet kinds,
    List<Assumption> assumptions,
    List<Need> needs)
    implements Trace, Prediction, OfSnapshot {
  /**
   * A timeout rules nothing out: a forwarder's SERVFAIL may come too late, and an old dig calls a
   * closed port a timeout. Nor does one error code, as releases differ in which they send.
   */
  @Override
  public boolean rulesOut(SeenLookup seen) {
    List<Reply> heard = resolution.heard();
    if (heard.isEmpty() || heard.stream().anyMatch(Reply::isUnknown)) {
      return false;
    }
    if (seen.result() == SeenLookup.Result.PORT_CLOSED) {
      return heard.stream().noneMatch(Reply::isLost);
    }
    return seen.gotReply() && heard.stream().allMatch(Reply::isLost);
  }

  @Override
  public boolean has(Class<? extends Decision> type) {
    return kinds.hasKindOf(type);
  }

  @Override
  public Outcome outcome() {
    return resolution.outcome();
  }

  @Override
  public List<IpAddress> addresses() {
    return resolution.records().stream()
        .flatMap(record -> record.address().stream())
        .distinct()
        .toList();
  }

  @Override
  public List<DomainName> names() {
    return resolution.records().stream()
        .flatMap(record -> record.target().stream())
        .distinct()
        .toList();
  }

  @Override
  public List<Query> upstreamQueries() {
    return decisions(LeavesModel.class)
        .filter(left -> !left.isReplyKnown())
        .map(LeavesModel::query)
        .distinct()
        .toList();
  }

  @Override
  public int worstCaseQueries() {
    return resolution.worstCaseQueries();
  }

  @Override
  public Duration worstCaseWait() {
    return resolution.worstCaseWait();
  }

  @Override
  public String toString() {
    return steps.stream()
        .map(step -> "\n" + "  ".repeat(step.depth() + 1) + step)
        .collect(
            joining(
                "",
                lookup + ": " + outcome() + (addresses().isEmpty() ? "" : " " + addresses()),
                ""));
  }
}
