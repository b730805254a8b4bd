package dev.whydns.rules.windows;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Located;
import dev.whydns.windows.WindowsLookup.Result;
import java.util.Optional;

/** A Windows pod's resolver says that it has no DNS server, whatever its adapter lists. */
public final class DnsNotApplied extends Diagnosis {
  static final Rule RULE = WindowsPod.rule("windows-dns-not-applied", DnsNotApplied::check);

  private final Optional<IpAddress> listedServer;

  private DnsNotApplied(Draft draft, Optional<IpAddress> listedServer) {
    super(draft);
    this.listedServer = listedServer;
  }

  /** Returns the server that the pod's adapter lists. */
  public Optional<IpAddress> listedServer() {
    return listedServer;
  }

  private static Optional<DnsNotApplied> check(WindowsPod pod) {
    if (pod.failed(Result.NO_SERVERS).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new DnsNotApplied(addFixes(describe(pod), pod), pod.server().map(Located::value)));
  }

  private static Draft describe(WindowsPod pod) {
    String resolver =
        pod.server()
            .map(server -> " lists the DNS server " + server + ", yet its resolver")
            .orElse("'s resolver");
    Draft draft =
        error(pod + resolver + " says that none is configured, so its programs resolve no name")
            .at(pod.place())
            .about("resolver")
            .citing(WindowsPod.evidence(pod.failed(Result.NO_SERVERS)))
            .explaining(WindowsPod.evidence(pod.failed(Result.NO_SERVERS, Result.FAILED)));
    pod.server().ifPresent(server -> draft.citing(server.span(), "the adapter has this server"));
    return pod.resolver().isEmpty() ? draft.toBeConfirmedBy(WindowsPod.IPCONFIG) : draft;
  }

  private static Draft addFixes(Draft draft, WindowsPod pod) {
    if (pod.resolver().isPresent() && pod.server().isEmpty()) {
      draft.fix(
          "give pods a DNS server, in the kubelet's clusterDNS and in the dns section of the node's"
              + " CNI configuration");
    }
    return draft
        .fix(
            "install the current Windows updates on the node: older builds can start the resolver"
                + " before the adapter has its server")
        .fix(Fix.of("recreate the pod").costing("the fault can come back at any start"));
  }
}
