package dev.whydns.behaviour;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.whydns.WhyDns;
import dev.whydns.net.DomainName;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.client.CandidateEnded;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.Candidate;
import dev.whydns.view.step.LeavesModel;
import dev.whydns.view.step.SourceAsked;
import dev.whydns.view.step.SourceEnded;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each client makes of one lookup: a line for those that behave alike, then their remarks. */
final class ClientsOutline {
  private static final Set<Class<?>> ROUTINE =
      Set.of(
          Query.class,
          Reply.class,
          Candidate.class,
          CandidateEnded.class,
          SourceAsked.class,
          SourceEnded.class,
          LeavesModel.class);

  private ClientsOutline() {}

  static List<String> of(Snapshot snapshot, Lookup lookup, Request request) {
    List<Client> clients =
        request
            .option("of")
            .map(
                ids -> Stream.of(ids.split(",")).map(id -> Client.named(id).orElseThrow()).toList())
            .orElse(Client.all());
    Map<String, List<Trace>> alike =
        clients.stream()
            .map(client -> WhyDns.explain(snapshot, lookup.by(client)))
            .collect(groupingBy(ClientsOutline::summary, LinkedHashMap::new, Collectors.toList()));
    List<String> lines = new ArrayList<>(List.of(lookup.name() + ":"));
    alike.forEach(
        (summary, traces) -> {
          lines.add(
              "  "
                  + traces.stream().map(trace -> trace.client().id()).collect(joining(" "))
                  + ": "
                  + summary);
          traces.stream()
              .flatMap(ClientsOutline::remarks)
              .filter(line -> !lines.contains(line))
              .forEach(lines::add);
        });
    return lines;
  }

  private static String summary(Trace trace) {
    return trace.outcome()
        + Stream.concat(trace.addresses().stream(), trace.names().stream())
            .map(answer -> " " + answer)
            .collect(joining())
        + ";"
        + sent(trace.queries())
        + "; at most "
        + trace.worstCaseQueries()
        + " in "
        + trace.worstCaseWait().toSeconds()
        + " s";
  }

  /**
   * Gives a name when it changes, and each query as its type and the end of its server's address.
   */
  private static String sent(List<Query> queries) {
    StringBuilder text = new StringBuilder();
    DomainName name = DomainName.ROOT;
    for (Query query : queries) {
      text.append(query.name().equals(name) ? "" : " " + query.name());
      text.append(
          " " + query.type() + "@" + query.server().address().toString().replaceFirst(".*\\.", ""));
      name = query.name();
    }
    return queries.isEmpty() ? " sends nothing" : text.toString();
  }

  private static Stream<String> remarks(Trace trace) {
    Stream<String> steps =
        trace.steps().stream()
            .map(Step::decision)
            .filter(decision -> !ROUTINE.contains(decision.getClass()))
            .map(decision -> decision.describe().replaceFirst(TraceOutline.POSITION, ""));
    return Stream.of(
            steps,
            trace.assumptions().stream().map(assumption -> "assumes " + assumption.id()),
            trace.needs().stream().map(need -> "needs " + need))
        .flatMap(lines -> lines)
        .map(line -> "    " + line);
  }
}
