package dev.whydns.behaviour;

import dev.whydns.WhyDns;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.render.MermaidRenderer;
import dev.whydns.render.TextRenderer;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.testing.Checks;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import java.util.List;
import java.util.stream.Stream;

/**
 * A question of a case.
 *
 * @param before the input that {@code diff} compares with
 * @param line where it stands in its file, counted from 0
 */
record Question(Request request, Input before, Input input, int line, List<String> expected) {
  /** Tells whether this is about printed text, which a case gives in full. */
  boolean isAboutRendering() {
    return Stream.of("text", "coloured", "mermaid", "compare").anyMatch(request::has);
  }

  List<Claim> claims() {
    Snapshot snapshot = input.read();
    List<Claim> claims =
        switch (request.word(0)) {
          case "check", "verify" -> ReportClaims.of(Checks.check(snapshot), request);
          case "explain" -> List.of(TraceClaims.of(WhyDns.explain(snapshot, lookup())));
          case "clients" -> TraceClaims.ofClients(snapshot, lookup(), request);
          case "diff" -> ReportClaims.of(WhyDns.diff(before.read(), snapshot));
          case "start" -> refusals(snapshot);
          case "packet" -> PacketClaims.of(snapshot, request);
          default -> throw new IllegalArgumentException("no such question: " + request.text());
        };
    return claims.isEmpty() ? List.of(Claim.NOTHING) : claims;
  }

  String rendered() {
    Snapshot snapshot = input.read();
    TextRenderer renderer =
        request.has("coloured") ? TextRenderer.coloured() : TextRenderer.plain();
    String text =
        switch (request.word(0)) {
          case "check" -> renderer.render(WhyDns.verify(Checks.check(snapshot), 3));
          case "explain" ->
              request.has("mermaid")
                  ? MermaidRenderer.render(WhyDns.explain(snapshot, lookup()))
                  : renderer.render(WhyDns.explain(snapshot, lookup()));
          case "compare" -> renderer.render(WhyDns.explainForEachClient(snapshot, lookup()));
          case "diff" -> renderer.render(WhyDns.diff(before.read(), snapshot));
          default -> throw new IllegalArgumentException("nothing renders " + request.text());
        };
    return text.replace("\u001b", "ESC");
  }

  private Lookup lookup() {
    Lookup lookup = Lookup.of(request.word(1));
    lookup = request.option("from").map(lookup::from).orElse(lookup);
    lookup =
        request
            .option("by")
            .map(id -> Client.named(id).orElseThrow())
            .map(lookup::by)
            .orElse(lookup);
    lookup = request.option("type").map(RecordType::new).map(lookup::ofType).orElse(lookup);
    lookup =
        request
            .option("at")
            .map(text -> Endpoint.parse(text, Endpoint.DNS_PORT).orElseThrow())
            .map(lookup::at)
            .orElse(lookup);
    lookup = request.has("tcp") ? lookup.overTcp() : lookup;
    return request.has("root") ? lookup.asRoot() : lookup;
  }

  /** What CoreDNS refuses, a line each. The lines that it accepts are not listed. */
  private static List<Claim> refusals(Snapshot snapshot) {
    return CoreDnsServer.distinct(snapshot).stream()
        .flatMap(server -> server.startUp().faults().stream())
        .map(
            fault ->
                new Claim("refuses " + Claim.quoted(fault.word().span().wholeLine()))
                    .with("says", fault.complaint()))
        .toList();
  }
}
