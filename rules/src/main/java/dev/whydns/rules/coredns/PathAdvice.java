package dev.whydns.rules.coredns;

import dev.whydns.coredns.log.LogEntry.Cause;
import dev.whydns.diagnosis.Context;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.view.programs.Servers;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What to look at when CoreDNS's own connections fail and the input does not show why. */
final class PathAdvice {
  private static final List<Need> POD_NETWORK =
      List.of(
          new Need("iptables-save"),
          new Need("kubectl -n kube-system get configmap kubeadm-config kube-proxy -o yaml"));

  private static final String PROTOCOL =
      "check that %s speaks the protocol that CoreDNS uses on that port, and accepts it as a"
          + " client";

  /** Each is formatted with the peer, and then with the source address. */
  private static final Map<Cause, String> ADVICE =
      Map.of(
          Cause.CERTIFICATE,
          "make the certificate of %s agree with the name and the authority that CoreDNS expects",
          Cause.HANDSHAKE,
          PROTOCOL,
          Cause.CLOSED,
          PROTOCOL,
          Cause.UNSERVED,
          "run the release of CoreDNS that goes with this release of Kubernetes",
          Cause.DENIED,
          "let CoreDNS's service account list and watch services, namespaces, pods and"
              + " endpointslices",
          Cause.REFUSED,
          "check that %s runs and listens on that port, and that no rule rejects packets%s");

  private static final String LOST =
      "check that packets%2$s are routed, allowed and masqueraded on their way to %1$s: in a"
          + " cluster, compare the pod range with the network plugin's, and read the node's packet"
          + " rules";

  private PathAdvice() {}

  static String fix(Cause cause, String peer, Optional<IpAddress> source) {
    String from = source.map(address -> " from " + address).orElse("");
    return ADVICE.getOrDefault(cause, LOST).formatted(peer, from);
  }

  /** Asks for the node's packet rules, if they may hold the cause and the input has none. */
  static void askForRules(Context context, Place sender, Cause cause) {
    boolean mayBePod =
        sender.kind() == Place.Kind.POD || Servers.of(context.view()).coreDnsAt(sender).isEmpty();
    if (cause.liesInTheNetwork()
        && mayBePod
        && context.places().allMatch(place -> place.all(Ruleset.class).isEmpty())) {
      POD_NETWORK.forEach(context::unchecked);
    }
  }
}
