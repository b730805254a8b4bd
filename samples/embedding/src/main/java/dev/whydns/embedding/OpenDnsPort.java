package dev.whydns.embedding;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.source.Span;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Kernel;
import dev.whydns.view.kernel.Sender;
import dev.whydns.view.kernel.Transit;
import dev.whydns.view.kernel.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** No firewall accepts port 53 from everywhere. */
record OpenDnsPort() implements Rule {
  /** A range that is kept for documentation, so no firewall has a reason to name it. */
  private static final Sender STRANGER =
      Sender.outsider("a stranger").within(Cidr.parse("198.51.100.0/24").orElseThrow());

  @Override
  public DiagnosisId id() {
    return DiagnosisId.of("open-dns-port");
  }

  @Override
  public Stream<Diagnosis> check(Context context) {
    List<Diagnosis> found = new ArrayList<>();
    for (Kernel kernel : Datapath.of(context.view()).kernels()) {
      Transit udp = kernel.followToItself(STRANGER, Endpoint.DNS_PORT);
      for (Transit query : List.of(udp, udp.overOtherProtocol())) {
        if (!query.stops()) {
          query.unseen().forEach(rules -> rules.need().ifPresent(context::unchecked));
        }
        query
            .surely(Ending.ARRIVES)
            .flatMap(Way::acceptedBy)
            .ifPresent(line -> found.add(describe(query, line)));
      }
    }
    return found.stream();
  }

  private static Diagnosis describe(Transit query, Span line) {
    return Diagnosis.error("anybody can reach port 53 over " + (query.isTcp() ? "TCP" : "UDP"))
        .at(query.kernel().place())
        .citing(line, "this accepts the query")
        .fix("accept port 53 only from your own networks")
        .build();
  }
}
