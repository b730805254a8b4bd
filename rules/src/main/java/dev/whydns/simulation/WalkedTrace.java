package dev.whydns.simulation;

import static java.util.stream.Collectors.joining;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.LeavesModel;
import java.time.Duration;
import java.util.List;

record WalkedTrace(
    Lookup lookup,
    Place origin,
    Client client,
    Resolution resolution,
    List<Query> queries,
    List<Step> steps,
    List<Assumption> assumptions,
    List<Need> needs)
    implements Trace {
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
