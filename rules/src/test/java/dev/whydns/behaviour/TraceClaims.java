package dev.whydns.behaviour;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import dev.whydns.WhyDns;
import dev.whydns.net.DomainName;
import dev.whydns.simulation.client.CandidateEnded;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a trace claims: how the lookup ends, and who is asked for which name. */
final class TraceClaims {
  static final String POSITION = " \\(\\S+:\\d+:\\d+\\)$";

  private TraceClaims() {}

  static Claim of(Trace trace) {
    return withDetails(new Claim(ending(trace) + lastReply(trace) + "; " + asked(trace)), trace);
  }

  /** Returns a claim for each group of clients that send the same queries to the same end. */
  static List<Claim> ofClients(Snapshot snapshot, Lookup lookup, Request request) {
    List<Client> clients =
        request
            .option("of")
            .map(
                ids -> Stream.of(ids.split(",")).map(id -> Client.named(id).orElseThrow()).toList())
            .orElse(Client.all().subList(0, Client.all().indexOf(Client.C_ARES)));
    ListMultimap<String, Trace> alike = MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (Client client : clients) {
      Trace trace = WhyDns.explain(snapshot, lookup.by(client));
      alike.put(ending(trace) + ";" + sent(trace.queries()), trace);
    }
    List<Claim> claims = new ArrayList<>();
    for (String behaviour : alike.keySet()) {
      List<Trace> traces = alike.get(behaviour);
      String ids = traces.stream().map(trace -> trace.client().id()).collect(joining(" "));
      Claim claim = new Claim(ids + ": " + behaviour);
      traces.forEach(trace -> withDetails(claim, trace));
      claims.add(claim);
    }
    return claims;
  }

  private static Claim withDetails(Claim claim, Trace trace) {
    for (Step step : trace.steps()) {
      claim.with("step", step.decision().describe().replaceFirst(POSITION, ""));
      claim.with("at", step.place().name());
      step.evidence()
          .forEach(line -> claim.with("cites", Claim.quoted(line.span()) + " " + line.note()));
    }
    return claim
        .withEach(
            "ends", trace.lastEvidence().stream().map(line -> "at " + Claim.lineOf(line.span())))
        .with(
            "worst",
            "%s: %d queries, %d s"
                .formatted(
                    trace.client(), trace.worstCaseQueries(), trace.worstCaseWait().toSeconds()))
        .withEach("assumes", trace.assumptions().stream().map(Assumption::id))
        .withEach("needs", trace.needs().stream());
  }

  private static String ending(Trace trace) {
    return trace.outcome()
        + Stream.concat(trace.addresses().stream(), trace.names().stream())
            .map(answer -> " " + answer)
            .collect(joining());
  }

  private static String lastReply(Trace trace) {
    return trace
        .decisions(CandidateEnded.class)
        .reduce((earlier, later) -> later)
        .filter(last -> trace.outcome().isFailure())
        .map(last -> " (" + (last.reply().isNoData() ? "NODATA" : last.reply().kind()) + ")")
        .orElse("");
  }

  /** Gives each name with the servers that are asked for it, by the client or by a forwarder. */
  private static String asked(Trace trace) {
    SetMultimap<DomainName, String> servers = LinkedHashMultimap.create();
    trace
        .decisions(Query.class)
        .forEach(query -> servers.put(query.name(), query.server().toString()));
    if (servers.isEmpty()) {
      return "asks nobody";
    }
    return servers.keySet().stream()
        .map(name -> name + " at " + String.join(" ", servers.get(name)))
        .collect(joining(", "));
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
}
