package dev.whydns.render;

import dev.whydns.net.DomainName;
import dev.whydns.simulation.OfSnapshot;
import dev.whydns.snapshot.Need;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import java.util.List;
import java.util.function.UnaryOperator;

/** The JSON form of traces. */
final class TraceJson {
  private TraceJson() {}

  /** Gives the first trace in full at the top, and the other clients' under it. */
  static Json of(List<Trace> traces) {
    return trace(new Json().with("schema", ReportJson.SCHEMA), traces.get(0))
        .with("otherClients", traces.stream().skip(1).map(trace -> trace(new Json(), trace)));
  }

  private static Json trace(Json json, Trace trace) {
    UnaryOperator<Need> fit = OfSnapshot.fitFor(trace);
    return json.with("name", trace.lookup().name())
        .with("client", trace.client())
        .with("from", trace.origin().name())
        .with("outcome", trace.outcome())
        .with("addresses", trace.addresses())
        .with("names", trace.names().stream().map(DomainName::absolute))
        .with("queries", trace.queries().stream().map(TraceJson::query))
        .with("upstreamQueries", trace.upstreamQueries().stream().map(TraceJson::query))
        .with("worstCaseQueries", trace.worstCaseQueries())
        .with("worstCaseWaitMillis", trace.worstCaseWait().toMillis())
        .with("assumptions", trace.assumptions().stream().map(it -> ReportJson.assumption(it, fit)))
        .with("needs", trace.needs().stream().map(fit))
        .with("steps", trace.steps().stream().map(TraceJson::step));
  }

  static Json query(Query query) {
    return new Json()
        .with("server", query.server().address())
        .with("port", query.server().port())
        .with("name", query.name().absolute())
        .with("type", query.type());
  }

  private static Json step(Step step) {
    return new Json()
        .with("place", step.place().name())
        .with("depth", step.depth())
        .with("decision", step.decision().describe())
        .with("evidence", step.evidence().stream().map(ReportJson::evidence));
  }
}
