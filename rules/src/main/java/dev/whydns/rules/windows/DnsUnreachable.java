package dev.whydns.rules.windows;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.windows.WindowsLookup;
import dev.whydns.windows.WindowsLookup.Result;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A Windows pod's queries to the right server time out. */
public final class DnsUnreachable extends Diagnosis {
  static final Rule RULE = WindowsPod.rule("windows-dns-unreachable", DnsUnreachable::check);

  private final Optional<IpAddress> server;

  private DnsUnreachable(Draft draft, Optional<IpAddress> server) {
    super(draft);
    this.server = server;
  }

  /** Returns the server that does not reply, if the input shows it. */
  public Optional<IpAddress> server() {
    return server;
  }

  private static Optional<DnsUnreachable> check(WindowsPod pod) {
    List<WindowsLookup> timeouts =
        pod.failed(Result.TIMED_OUT).stream()
            .filter(lookup -> mayBeClusterDns(pod, pod.askedBy(lookup)))
            .filter(lookup -> !everReplies(pod, pod.askedBy(lookup)))
            .toList();
    return timeouts.isEmpty() ? Optional.empty() : Optional.of(describe(pod, timeouts));
  }

  private static boolean mayBeClusterDns(WindowsPod pod, Optional<IpAddress> asked) {
    Set<IpAddress> known = pod.cluster().dns().addresses();
    if (asked.isEmpty()) {
      return true;
    }
    if (known.isEmpty()) {
      return pod.server().map(own -> own.value().equals(asked.get())).orElse(true);
    }
    return known.contains(asked.get());
  }

  /** A server that replies for other names is reached, and waits for its own upstream. */
  private static boolean everReplies(WindowsPod pod, Optional<IpAddress> asked) {
    return pod.lookups().stream()
        .anyMatch(other -> other.gotReply() && pod.askedBy(other).equals(asked));
  }

  private static DnsUnreachable describe(WindowsPod pod, List<WindowsLookup> timeouts) {
    Optional<IpAddress> server = pod.askedBy(timeouts.get(0));
    Draft draft =
        error(
                pod
                    + " gets no reply from its DNS server"
                    + server.map(address -> " " + address).orElse(""))
            .at(pod.place())
            .about("server")
            .citing(WindowsPod.evidence(timeouts))
            .explaining(WindowsPod.evidence(timeouts))
            .explaining(WindowsPod.evidence(pod.failed(Result.FAILED)));
    pod.server().ifPresent(listed -> draft.citing(listed.span(), "the pod asks this server"));
    if (server.isPresent()) {
      Lookup query =
          pod.view().at(pod.place()).outsideLookup().by(Client.DIG).at(Endpoint.dns(server.get()));
      draft.breaking(pod.view().trace(query));
    } else {
      draft.toBeConfirmedBy(WindowsPod.IPCONFIG);
    }
    return new DnsUnreachable(addFixes(draft), server);
  }

  private static Draft addFixes(Draft draft) {
    return draft
        .fix(
            "ask a DNS pod directly, with Resolve-DnsName -Server POD-ADDRESS: if it answers,"
                + " restart kube-proxy on the Windows node; if not, repair the routes between"
                + " the nodes")
        .fix(
            Fix.of("point the pod at the DNS pods' own addresses")
                .costing("they change whenever those pods are replaced"));
  }
}
