package dev.whydns.behaviour;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Report;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.render.MermaidRenderer;
import dev.whydns.render.TextRenderer;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.testing.Checks;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import java.util.ArrayList;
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

  boolean isStated() {
    return !expected.isEmpty() && expected.get(0).startsWith("= ");
  }

  List<Claim> stated() {
    List<Claim> claims = new ArrayList<>();
    for (String text : expected) {
      if (text.startsWith("= ")) {
        claims.add(new Claim(text.substring("= ".length())));
      } else {
        claims.get(claims.size() - 1).details().add(text.strip());
      }
    }
    return claims;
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
          case "packet" -> packetClaims(PacketOutline.of(snapshot, request));
          default -> throw new IllegalArgumentException("no such question: " + request.text());
        };
    return claims.isEmpty() ? List.of(Claim.NOTHING) : claims;
  }

  private static List<Claim> packetClaims(List<String> outline) {
    List<Claim> claims = new ArrayList<>();
    for (String text : outline) {
      if (text.startsWith(" ")) {
        claims.get(claims.size() - 1).with("step", text.strip());
      } else {
        claims.add(new Claim(text));
      }
    }
    return claims;
  }

  private static List<Claim> refusals(Snapshot snapshot) {
    return startUpFaults(snapshot).stream()
        .skip(1)
        .map(text -> text.strip().split("(?<=`) ", 2))
        .map(parts -> new Claim("refuses " + parts[0]).with("says", parts[1]))
        .toList();
  }

  List<String> answer() {
    Snapshot snapshot = input.read();
    TextRenderer renderer =
        request.has("coloured") ? TextRenderer.coloured() : TextRenderer.plain();
    boolean asText = request.has("text") || request.has("coloured");
    return switch (request.word(0)) {
      case "check", "verify" -> {
        Report report = Checks.check(snapshot);
        yield asText
            ? printed(renderer.render(WhyDns.verify(report, 3)))
            : new ReportOutline(report, request).lines();
      }
      case "explain" -> {
        Trace trace = WhyDns.explain(snapshot, lookup());
        yield asText
            ? printed(renderer.render(trace))
            : request.has("mermaid")
                ? printed(MermaidRenderer.render(trace))
                : TraceOutline.of(trace);
      }
      case "clients" -> ClientsOutline.of(snapshot, lookup(), request);
      case "compare" -> printed(renderer.render(WhyDns.explainForEachClient(snapshot, lookup())));
      case "diff" -> {
        Diff diff = WhyDns.diff(before.read(), snapshot);
        yield printed(renderer.render(diff));
      }
      case "start" -> startUpFaults(snapshot);
      case "packet" -> PacketOutline.of(snapshot, request);
      default -> throw new IllegalArgumentException("no such question: " + request.text());
    };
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

  private static List<String> printed(String text) {
    return text.replace("\u001b", "ESC").lines().toList();
  }

  /** What CoreDNS refuses, a line each. The lines that it accepts are not listed. */
  private static List<String> startUpFaults(Snapshot snapshot) {
    Stream<String> faults =
        CoreDnsServer.distinct(snapshot).stream()
            .flatMap(server -> server.startUp().faults().stream())
            .map(
                fault ->
                    "  "
                        + TraceOutline.quoted(fault.word().span().wholeLine())
                        + " "
                        + fault.complaint());
    return Stream.concat(Stream.of("refuses:"), faults).toList();
  }
}
