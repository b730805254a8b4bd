package dev.whydns.assertions;

import static java.util.stream.Collectors.toCollection;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.render.TextRenderer;
import dev.whydns.snapshot.Assumption;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.LeavesModel;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;

/** Assertions on the way of a lookup. One that is undecided neither resolves nor fails. */
@SuppressWarnings("exports") // AssertJ is optional, so it cannot be passed on.
public final class TraceAssert extends AbstractAssert<TraceAssert, Trace> {
  TraceAssert(Trace trace) {
    super(trace, TraceAssert.class);
    isNotNull();
  }

  /** Demands an answer. */
  public TraceAssert resolves() {
    return expect(actual.outcome() == Outcome.ANSWERED, "to resolve");
  }

  /** Demands an answer with exactly these addresses, in any order. */
  public TraceAssert to(String address, String... more) {
    Set<IpAddress> expected =
        Stream.concat(Stream.of(address), Stream.of(more))
            .map(IpAddress::of)
            .collect(toCollection(TreeSet::new));
    return resolves()
        .expect(
            expected.equals(Set.copyOf(actual.addresses())),
            "to resolve to " + Prose.list(expected));
  }

  /** Demands that the client is known to get no answer. */
  public TraceAssert fails() {
    return expect(actual.outcome().isFailure(), "to fail");
  }

  /**
   * Demands that the client itself asks this server and no other; a port may follow the address.
   */
  public TraceAssert via(String server) {
    return expect(allGoTo(actual.queries(), server), "to be asked of " + server + " only");
  }

  /** Demands that this is the one outside server that is asked for the name itself. */
  public TraceAssert isForwardedTo(String server) {
    List<Query> outside = sentOut();
    DomainName name = DomainName.of(actual.lookup().name());
    List<Query> exact = outside.stream().filter(query -> query.name().equals(name)).toList();
    return expect(
        isDecided() && allGoTo(exact.isEmpty() ? outside : exact, server),
        "to be forwarded to " + server + " only");
  }

  /**
   * Demands that no query, under any search domain, leaves the machines and the cluster that the
   * snapshot describes.
   */
  public TraceAssert neverLeaves() {
    return expect(isDecided() && sentOut().isEmpty(), "never to reach an outside server");
  }

  /** Demands that the trace rests on no guess about an input that was not supplied. */
  public TraceAssert restsOnNoGuess() {
    return expect(
        isDecided() && actual.assumptions().stream().noneMatch(Assumption::isGuess),
        "to rest on no guess");
  }

  private boolean isDecided() {
    return actual.outcome() != Outcome.UNDECIDED;
  }

  private List<Query> sentOut() {
    return actual.decisions(LeavesModel.class).map(LeavesModel::query).toList();
  }

  private static boolean allGoTo(List<Query> queries, String server) {
    Endpoint expected =
        Endpoint.parse(server, Endpoint.DNS_PORT)
            .orElseThrow(() -> new IllegalArgumentException("not an address: " + server));
    return !queries.isEmpty()
        && queries.stream().allMatch(query -> query.server().equals(expected));
  }

  private TraceAssert expect(boolean holds, String expected) {
    Expectation.check(
        info,
        holds,
        actual.lookup().name() + " " + expected,
        () -> TextRenderer.plain().render(actual));
    return this;
  }
}
