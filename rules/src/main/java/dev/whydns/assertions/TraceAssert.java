package dev.whydns.assertions;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.render.TextRenderer;
import dev.whydns.simulation.simulator.Ways;
import dev.whydns.snapshot.Assumption;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.LeavesModel;
import dev.whydns.view.step.Undecided;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on the way of a lookup, or of each in a set. One that is undecided satisfies none.
 * Those on servers hold for every way: fail-over, rotation and parallel queries all count.
 */
@SuppressWarnings("exports") // AssertJ is optional, so it cannot be passed on.
public final class TraceAssert extends AbstractAssert<TraceAssert, Trace> {
  /** A trace, with its environment, such as " in prod", and the server that it goes without. */
  record Case(Trace trace, String where, Optional<IpAddress> down) {}

  private record Failure(Trace way, String reason) {}

  private final List<Case> cases;

  TraceAssert(Trace trace) {
    super(trace, TraceAssert.class);
    isNotNull();
    Names.valid(trace.lookup().name());
    cases = List.of(new Case(trace, "", Optional.empty()));
  }

  TraceAssert(List<Case> cases) {
    super(cases.get(0).trace(), TraceAssert.class);
    this.cases = cases;
  }

  /** Demands an answer. */
  public TraceAssert resolves() {
    return ending("to resolve", trace -> trace.outcome() == Outcome.ANSWERED);
  }

  /** Demands an answer, or else that the query reaches a server of which nothing is known. */
  public TraceAssert getsThrough() {
    return ending(
        "to get through",
        trace -> trace.outcome() == Outcome.ANSWERED || trace.outcome() == Outcome.ASKS_UPSTREAM);
  }

  /** Demands an answer with exactly these addresses, in any order. */
  public TraceAssert to(String address, String... more) {
    Set<IpAddress> expected =
        Lists.asList(address, more).stream().map(IpAddress::of).collect(toCollection(TreeSet::new));
    return ending(
        "to resolve to " + Prose.list(expected),
        trace ->
            trace.outcome() == Outcome.ANSWERED && expected.equals(Set.copyOf(trace.addresses())));
  }

  /** Demands that the client is known to get no answer. */
  public TraceAssert fails() {
    return ending("to fail", trace -> trace.outcome().isFailure());
  }

  /** Demands that the client itself can ask this server and no other; a port may follow. */
  public TraceAssert via(String server) {
    return via(server, new String[0]);
  }

  /** Demands that the client itself can ask these servers and no others. */
  public TraceAssert via(String server, String... more) {
    Set<Endpoint> servers = Names.servers(Lists.asList(server, more));
    return expect(
        "to be asked of " + Prose.list(servers) + " only",
        trace -> reachesExactly(trace, servers, Trace::queries));
  }

  /** Demands that this is the one outside server that can be asked for the name. */
  public TraceAssert isForwardedTo(String server) {
    return isForwardedTo(server, new String[0]);
  }

  /** Demands that these are the outside servers that can be asked for the name. */
  public TraceAssert isForwardedTo(String server, String... more) {
    Set<Endpoint> servers = Names.servers(Lists.asList(server, more));
    return expect(
        "to be forwarded to " + Prose.list(servers) + " only",
        trace -> {
          Set<DomainName> names = namesMeant(trace);
          return reachesExactly(
              trace,
              servers,
              way -> sentOut(way).stream().filter(query -> names.contains(query.name())).toList());
        });
  }

  /**
   * Demands that no query, under any search domain, can leave the machines and the cluster that the
   * snapshot describes.
   */
  public TraceAssert neverLeaves() {
    return expect(
        "never to reach an outside server",
        trace -> reachesExactly(trace, Set.of(), TraceAssert::sentOut));
  }

  /** Demands that the trace rests on no guess about an input that was not supplied. */
  public TraceAssert restsOnNoGuess() {
    return expect(
        "to rest on no guess",
        trace ->
            undecided(trace)
                .or(
                    () ->
                        trace.assumptions().stream()
                            .filter(Assumption::isGuess)
                            .findFirst()
                            .map(it -> new Failure(trace, "it assumes that " + it.statement()))));
  }

  /** A short name goes out under a search domain. */
  private static Set<DomainName> namesMeant(Trace trace) {
    Set<DomainName> sent = sentOut(trace).stream().map(Query::name).collect(toSet());
    DomainName name = DomainName.of(trace.lookup().name());
    return sent.isEmpty() || sent.contains(name) ? Set.of(name) : sent;
  }

  private static List<Query> sentOut(Trace trace) {
    return trace.decisions(LeavesModel.class).map(LeavesModel::query).toList();
  }

  private static Optional<Failure> reachesExactly(
      Trace trace, Set<Endpoint> servers, Function<Trace, List<Query>> queriesOf) {
    Set<Endpoint> asked = new HashSet<>();
    List<Trace> ways = new Ways(trace).all();
    for (Trace way : ways) {
      for (Query query : queriesOf.apply(way)) {
        if (!servers.contains(query.server())) {
          return Optional.of(
              new Failure(way, query.server() + " can be asked for " + query.name().absolute()));
        }
        asked.add(query.server());
      }
    }
    Stream<Failure> unasked =
        Sets.difference(servers, asked).stream()
            .map(server -> new Failure(trace, server + " is never asked"));
    return Stream.concat(ways.stream().flatMap(way -> undecided(way).stream()), unasked)
        .findFirst();
  }

  private static Optional<Failure> undecided(Trace trace) {
    return trace.outcome() == Outcome.UNDECIDED || trace.has(Undecided.class)
        ? Optional.of(
            new Failure(
                trace,
                "the lookup is "
                    + trace
                        .decisions(Undecided.class)
                        .map(Undecided::describe)
                        .findFirst()
                        .orElse("undecided")))
        : Optional.empty();
  }

  /** Where the nameservers take turns, each of them has to give that ending. */
  private TraceAssert ending(String expected, Predicate<Trace> holds) {
    return expect(
        expected,
        trace -> {
          if (!holds.test(trace)) {
            return Optional.of(new Failure(trace, resultOf(trace)));
          }
          return new Ways(trace)
              .laterTurns().entrySet().stream()
                  .filter(turn -> !holds.test(turn.getValue()))
                  .findFirst()
                  .map(
                      turn ->
                          new Failure(
                              turn.getValue(),
                              "on the turn of " + turn.getKey() + " " + resultOf(turn.getValue())));
        });
  }

  private static String resultOf(Trace trace) {
    String result = TextRenderer.plain().result(trace);
    if (trace.outcome() == Outcome.ASKS_UPSTREAM) {
      return "it " + result + ", and the reply is not known";
    }
    String line =
        trace.lastEvidence().stream().map(it -> ", at " + it.span()).findFirst().orElse("");
    return (trace.outcome() == Outcome.FAILED ? "it " : "it is ") + result + line;
  }

  private TraceAssert expect(String expected, Function<Trace, Optional<Failure>> judge) {
    List<String> reasons = new ArrayList<>();
    List<Trace> shown = new ArrayList<>();
    for (Case each : cases) {
      Trace trace = each.trace();
      String who =
          "from "
              + trace.origin().name()
              + each.where()
              + " by "
              + trace.client()
              + each.down().map(server -> " with " + server + " down").orElse("");
      judge
          .apply(trace)
          .ifPresent(
              failure -> {
                reasons.add(who + " " + failure.reason());
                shown.add(failure.way());
              });
    }
    Expectation.check(
        info,
        shown.isEmpty() ? expected : shown.get(0).lookup().name() + " " + expected,
        reasons,
        () ->
            TextRenderer.plain().render(shown.get(0))
                + Expectation.lines(reasons.subList(1, reasons.size())));
    return this;
  }
}
