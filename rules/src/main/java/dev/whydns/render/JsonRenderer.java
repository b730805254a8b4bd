package dev.whydns.render;

import static com.google.common.base.Preconditions.checkArgument;

import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Report;
import dev.whydns.trace.Trace;
import java.io.Writer;
import java.util.List;

/** Writes the JSON that the command prints with {@code --format json}. It is all ASCII. */
public final class JsonRenderer {
  private JsonRenderer() {}

  public static JsonRenderer create() {
    return new JsonRenderer();
  }

  public String render(Report report) {
    return ReportJson.of(report).text();
  }

  public String render(Trace trace) {
    return render(List.of(trace));
  }

  /** Returns the first trace in full, with those of the other clients under it. */
  public String render(List<Trace> traces) {
    checkArgument(!traces.isEmpty(), "there is no trace to render");
    return TraceJson.of(traces).text();
  }

  public String render(Diff diff) {
    return DiffJson.of(diff).text();
  }

  /** Writes without holding the whole text, and leaves the writer open. */
  public void write(Report report, Writer out) {
    ReportJson.of(report).writeTo(out);
  }
}
