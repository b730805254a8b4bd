package dev.whydns.rules.coredns;

import static java.util.stream.Collectors.joining;

import dev.whydns.cluster.KubeletView;
import dev.whydns.cluster.ResolverSource;
import dev.whydns.diagnosis.Fix;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.StubListener;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.PodView;
import dev.whydns.view.coredns.ForwardLine;
import dev.whydns.view.server.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The ways out of a forwarding loop. Deleting {@code loop} is none: it only hides the fault. */
record LoopFixes(Probing probing, Upstream upstream) {
  private static final FilePath REAL_SERVERS = ResolvConfMode.UPLINK_FILE;
  private static final String RESTART = ", and restart the kubelet and the CoreDNS pods";
  private static final Fix KUBELET =
      Fix.of(
          "set the kubelet's resolvConf to a file that lists the real servers (with systemd-resolved, %s)%s"
              .formatted(REAL_SERVERS, RESTART));

  /** Returns the fixes for a loop that only the log shows. */
  static List<Fix> forLog(Optional<IpAddress> sender) {
    return List.of(
        sender
            .map(from -> Fix.of("stop " + from + " from forwarding these names to CoreDNS"))
            .orElse(KUBELET),
        naming(List.of()));
  }

  List<Fix> all() {
    IpAddress address = upstream.endpoint().address();
    List<IpAddress> real = realServers();
    boolean loopsToo = real.stream().anyMatch(other -> other.isSelf() || other.equals(address));
    List<IpAddress> usable = loopsToo ? List.of() : real;
    Span blamed = upstream.why().get(0).span();
    if (probing.server().forwards().stream().anyMatch(own -> own.line().span().contains(blamed))) {
      List<IpAddress> first = usable.stream().limit(1).toList();
      return List.of(with(first, replacing(usable), other -> List.of(Edit.replace(blamed, other))));
    }
    Fix named = with(usable, naming(usable), this::forwardingTo);
    if (!address.isSelf() && usesClusterDns()) {
      Fix policy =
          Fix.of("set dnsPolicy: Default on the CoreDNS pods, so that they get the node's servers")
              .editing(ManifestEdits.setDnsPolicy(probing.place(), "Default"));
      return List.of(policy, named);
    }
    if (address.equals(StubListener.STUB.address()) || !usable.isEmpty()) {
      return List.of(readingRealServers(usable), named);
    }
    Fix replaced =
        replacing(usable)
            .askingFor(
                Words.SERVER,
                other -> ResolvedEdits.replaceServer(probing.view(), node(), upstream, other));
    return isPod() && real.isEmpty() ? List.of(KUBELET, replaced, named) : List.of(replaced, named);
  }

  /** Returns the servers that systemd-resolved itself asks. */
  private List<IpAddress> realServers() {
    ResolvConf file =
        probing.view().at(node()).resolvConf(REAL_SERVERS).value().orElse(ResolvConf.EMPTY);
    return Located.values(ResolvReader.coreDns().read(file).nameservers());
  }

  private Fix readingRealServers(List<IpAddress> servers) {
    String file = REAL_SERVERS + (servers.isEmpty() ? "" : ", which lists " + Prose.list(servers));
    if (!isPod()) {
      return Fix.of("forward to " + file).editing(forwardingTo(REAL_SERVERS.toString()));
    }
    KubeletView kubelet = ClusterView.of(probing.view()).kubelet(probing.place());
    return Fix.of("set resolvConf to " + file + RESTART)
        .editing(ManifestEdits.setResolvConf(probing.view().snapshot(), kubelet, REAL_SERVERS));
  }

  private Fix replacing(List<IpAddress> servers) {
    String example = servers.isEmpty() ? "" : ", such as " + servers.get(0);
    return Fix.of(
        "replace "
            + upstream.endpoint()
            + " with a server that does not lead back to CoreDNS"
            + example);
  }

  private static Fix naming(List<IpAddress> servers) {
    String example = servers.isEmpty() ? "" : ": forward . " + spaced(servers);
    return Fix.of("name the upstream servers in the Corefile" + example)
        .costing("CoreDNS no longer follows changes to the node's servers");
  }

  private List<Edit> forwardingTo(String target) {
    List<Edit> edits = new ArrayList<>();
    for (ForwardLine forward : probing.server().forwards()) {
      if (forward.upstreams().stream()
          .anyMatch(own -> own.endpoint().equals(upstream.endpoint()))) {
        edits.addAll(CorefileEdits.forwardTo(forward.line(), target));
      }
    }
    return edits;
  }

  /** Uses the servers that the input shows, or else asks for one. */
  private static Fix with(List<IpAddress> servers, Fix fix, Function<String, List<Edit>> edits) {
    return servers.isEmpty()
        ? fix.askingFor(Words.SERVER, address -> edits.apply(address.toString()))
        : fix.editing(edits.apply(spaced(servers)));
  }

  private static String spaced(List<IpAddress> servers) {
    return servers.stream().map(IpAddress::toString).collect(joining(" "));
  }

  private boolean usesClusterDns() {
    return probing
        .pod()
        .map(PodView::resolverSource)
        .filter(source -> source.isKnown() && source.is(ResolverSource.CLUSTER))
        .isPresent();
  }

  private boolean isPod() {
    return probing.place().kind() == Place.Kind.POD;
  }

  private Place node() {
    return probing.place().node().orElse(probing.place());
  }
}
