package dev.whydns.render;

import dev.whydns.diagnosis.Diff;
import dev.whydns.simulation.OfSnapshot;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Span;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The JSON form of a diff. */
final class DiffJson {
  private DiffJson() {}

  static Json of(Diff diff) {
    UnaryOperator<Need> fit = OfSnapshot.fitFor(diff);
    return new Json()
        .with("schema", ReportJson.SCHEMA)
        .with("came", diff.came().stream().map(finding -> ReportJson.finding(finding, fit)))
        .with("went", diff.went().stream().map(finding -> ReportJson.finding(finding, fit)))
        .with("newProblems", diff.newProblems().stream().map(ReportJson::problem))
        .with("changes", diff.changes().stream().map(DiffJson::change))
        .with("unmatchedPlaces", diff.unmatchedPlaces())
        .with("lookupsSkipped", diff.lookupsSkipped());
  }

  private static Json change(Diff.Change change) {
    Trace after = change.after();
    return new Json()
        .with("effect", change.effect())
        .with("name", after.lookup().name())
        .with("client", after.client())
        .with("from", after.origin().name())
        .with("condition", change.condition())
        .with("before", side(change.before(), change.lineBefore()))
        .with("after", side(after, change.lineAfter()));
  }

  private static Json side(Trace trace, Optional<Span> line) {
    return new Json()
        .with("line", line.map(ReportJson::position))
        .with("outcome", trace.outcome())
        .with("addresses", trace.addresses())
        .with("queries", trace.decisions(Query.class).distinct().map(TraceJson::query));
  }
}
