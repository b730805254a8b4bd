package dev.whydns.cli;

import dev.whydns.WhyDns;
import dev.whydns.net.RecordType;
import dev.whydns.render.JsonRenderer;
import dev.whydns.render.MermaidRenderer;
import dev.whydns.render.TextRenderer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Follows the lookup of a name, step by step.")
final class ExplainCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    MERMAID
  }

  private final Terminal terminal;

  @Mixin private InputOptions input = new InputOptions();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json or mermaid.")
  private Format format = Format.TEXT;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description = "Ask for this record type only, such as A or SRV.")
  private @Nullable String type;

  @Option(
      names = "--client",
      paramLabel = "CLIENT",
      completionCandidates = Clients.class,
      description = "One of ${COMPLETION-CANDIDATES}. Without it, all are compared.")
  private @Nullable Client client;

  @Option(
      names = "--from",
      paramLabel = "PLACE",
      description = "The node, pod or container that asks.")
  private @Nullable String place;

  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "A name, or an address for a reverse lookup.")
  private String name = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "PATH",
      description = "Files, transcripts, folders or archives; - is standard input.")
  private List<String> paths = new ArrayList<>();

  static final class Clients implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Client.all().stream().map(Client::id).iterator();
    }
  }

  ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Snapshot snapshot = input.read(paths, terminal);
    List<Trace> traces = Refusal.unlessRejected(() -> traces(snapshot));
    // What could not be read may be why the trace looks as it does.
    snapshot.problems().stream()
        .filter(problem -> problem.severity() == Severity.ERROR)
        .forEach(problem -> terminal.err().print(TextRenderer.plain().render(problem)));
    TextRenderer text = terminal.renderer();
    switch (format) {
      case TEXT ->
          terminal
              .out()
              .print(traces.size() > 1 ? text.render(traces) : text.render(traces.get(0)));
      case MERMAID -> terminal.out().print(MermaidRenderer.render(traces.get(0)));
      case JSON -> terminal.out().print(JsonRenderer.create().render(traces));
    }
    return Main.CLEAN;
  }

  private List<Trace> traces(Snapshot snapshot) {
    Lookup lookup = Lookup.of(name);
    if (type != null) {
      lookup = lookup.ofType(new RecordType(type.toUpperCase(Locale.ROOT)));
    }
    if (place != null) {
      lookup = lookup.from(place);
    }
    return client == null
        ? WhyDns.explainForEachClient(snapshot, lookup)
        : List.of(WhyDns.explain(snapshot, lookup.by(client)));
  }
}
