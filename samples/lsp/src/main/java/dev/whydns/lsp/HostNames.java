package dev.whydns.lsp;

import dev.whydns.cluster.ApiObject;
import dev.whydns.docker.ComposeService;
import dev.whydns.net.DomainName;
import dev.whydns.render.TextRenderer;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.View;
import dev.whydns.view.container.ContainerView;
import dev.whydns.view.names.NameFault;
import dev.whydns.view.names.NeededName;
import dev.whydns.view.names.NeededNames;
import dev.whydns.view.step.Candidate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.Position;

/**
 * The host that a manifest or a Compose file names at the cursor, and how it resolves from there.
 */
final class HostNames {
  private static final int MOST_ASKERS = 3;

  private HostNames() {}

  /** A name in a ConfigMap or a YAML anchor may have several askers. */
  static List<NeededName> at(Document document, Position cursor, View view) {
    return NeededNames.of(view).all().stream()
        .filter(need -> document.holdsAt(need.written().span(), cursor))
        .toList();
  }

  static List<String> describe(Document document, Position cursor) {
    return document.check().views().stream()
        .flatMap(view -> at(document, cursor, view).stream().map(need -> describe(need, view)))
        .distinct()
        .limit(MOST_ASKERS)
        .flatMap(List::stream)
        .toList();
  }

  /** Returns where the Service, or the Compose service, that a name leads to is named. */
  static Optional<Span> serviceOf(NeededName need, View view) {
    return need.service()
        .map(ApiObject::span)
        .or(() -> peerOf(need, view).map(it -> it.name().span()));
  }

  private static Optional<ComposeService> peerOf(NeededName need, View view) {
    DomainName name = DomainName.of(need.written().text());
    Optional<ContainerView> asker =
        need.lookup()
            .flatMap(Lookup::place)
            .flatMap(view.snapshot()::place)
            .flatMap(ContainerView::at);
    return ContainerView.all(view).stream()
        .filter(peer -> asker.isPresent() && peer.answersTo(name, asker.get()))
        .flatMap(peer -> peer.place().latest(ComposeService.class).stream())
        .findFirst();
  }

  private static List<String> describe(NeededName need, View view) {
    Optional<Trace> trace = need.lookup().map(view::trace);
    List<String> lines = new ArrayList<>();
    lines.add(
        need.written().text()
            + trace
                .map(it -> ", looked up by " + it.client() + " on " + it.origin())
                .orElse(", needed by " + need.neededBy() + ", is not looked up inside a pod"));
    need.service().ifPresent(it -> lines.add("It names the Service " + it.qualifiedName() + "."));
    peerOf(need, view).ifPresent(it -> lines.add("It names the service " + it.name().text() + "."));
    need.fault().ifPresent(fault -> lines.add("But " + fault.cause() + "."));
    need.fault()
        .map(NameFault::meant)
        .filter(names -> !names.isEmpty())
        .ifPresent(names -> lines.add("Perhaps it means " + Prose.list(names) + "."));
    trace.ifPresent(it -> lines.addAll(way(it)));
    return lines;
  }

  private static List<String> way(Trace trace) {
    List<String> lines = new ArrayList<>();
    List<String> tried =
        trace.decisions(Candidate.class).map(it -> it.name().absolute()).distinct().toList();
    if (!tried.isEmpty() && !trace.queries().isEmpty()) {
      List<?> servers = trace.queries().stream().map(Query::server).distinct().toList();
      lines.add("Asks " + Prose.list(servers) + " for " + String.join(", then ", tried));
    }
    lines.add("Result: " + TextRenderer.plain().result(trace));
    trace.needs().forEach(need -> lines.add("Missing: " + need));
    return lines;
  }
}
