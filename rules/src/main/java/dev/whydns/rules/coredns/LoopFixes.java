package dev.whydns.rules.coredns;

import static java.util.stream.Collectors.joining;

import dev.whydns.coredns.Directive;
import dev.whydns.diagnosis.Fix;
import dev.whydns.kubernetes.DnsPolicy;
import dev.whydns.kubernetes.Pod;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.Layers;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import dev.whydns.view.server.Upstream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The ways out of a forwarding loop. Deleting {@code loop} is none: it only hides the fault. */
final class LoopFixes {
  private static final FilePath RESOLVED_UPSTREAMS =
      FilePath.of("/run/systemd/resolve/resolv.conf");
  private static final IpAddress RESOLVED_STUB = IpAddress.of("127.0.0.53");

  static final String KUBELET =
      "set the kubelet's resolvConf to a file that lists the real servers (with systemd-resolved, "
          + RESOLVED_UPSTREAMS
          + "), and restart the kubelet and the CoreDNS pods";

  private LoopFixes() {}

  static List<Fix> of(Snapshot snapshot, CoreDnsServer server, Upstream upstream) {
    Place place = server.place();
    Span blamed = upstream.why().get(0).span();
    IpAddress address = upstream.endpoint().address();
    boolean inCorefile =
        server.forwards().keySet().stream().anyMatch(line -> line.span().contains(blamed));
    List<IpAddress> real =
        Layers.resolvConf(snapshot, place.node().orElse(place), RESOLVED_UPSTREAMS).value().stream()
            .flatMap(
                conf -> Located.values(ResolvReader.coreDns().read(conf).nameservers()).stream())
            .toList();
    List<IpAddress> usable =
        real.stream().anyMatch(other -> other.isSelf() || other.equals(address)) ? List.of() : real;
    String lists = usable.isEmpty() ? "" : ", which lists " + Prose.list(usable);
    Fix replace =
        Fix.of(
            "replace "
                + upstream.endpoint()
                + " with a server that does not lead back to CoreDNS"
                + (usable.isEmpty() ? "" : ", such as " + usable.get(0)));
    if (inCorefile) {
      return List.of(
          withServers(
              replace,
              usable.stream().limit(1).toList(),
              other -> List.of(Edit.replace(blamed, other))));
    }
    List<Directive> forwards =
        server.forwards().entrySet().stream()
            .filter(line -> line.getValue().endpoints().contains(upstream.endpoint()))
            .map(Map.Entry::getKey)
            .toList();
    Function<String, List<Edit>> forwardTo =
        target ->
            forwards.stream()
                .flatMap(line -> CorefileEdits.forwardTo(line, target).stream())
                .toList();
    Fix named = withServers(named(usable), usable, forwardTo);
    Fix replaced =
        replace.askingFor(
            Words.SERVER,
            other -> ResolvedEdits.replaceServer(place.node().orElse(place), upstream, other));
    boolean clusterFirst =
        Pod.of(place)
            .flatMap(Pod::spec)
            .filter(spec -> spec.policy() != DnsPolicy.DEFAULT && spec.policy() != DnsPolicy.NONE)
            .isPresent();
    if (clusterFirst && !address.isSelf()) {
      return List.of(
          Fix.of("set dnsPolicy: Default on the CoreDNS pods, so that they get the node's servers")
              .editing(ManifestEdits.setDnsPolicy(place, DnsPolicy.DEFAULT)),
          named);
    }
    if (!address.equals(RESOLVED_STUB) && usable.isEmpty()) {
      return place.kind() == Place.Kind.POD && real.isEmpty()
          ? List.of(Fix.of(KUBELET), replaced, named)
          : List.of(replaced, named);
    }
    Fix file =
        Fix.of(
                place.kind() == Place.Kind.POD
                    ? "set resolvConf to "
                        + RESOLVED_UPSTREAMS
                        + lists
                        + ", and restart the kubelet and the CoreDNS pods"
                    : "forward to " + RESOLVED_UPSTREAMS + lists)
            .editing(
                place.kind() == Place.Kind.POD
                    ? ManifestEdits.setResolvConf(snapshot, place, RESOLVED_UPSTREAMS)
                    : forwardTo.apply(RESOLVED_UPSTREAMS.toString()));
    return List.of(file, named);
  }

  static Fix named(List<IpAddress> servers) {
    String example = servers.stream().map(IpAddress::toString).collect(joining(" "));
    return Fix.of(
            "name the upstream servers in the Corefile"
                + (servers.isEmpty() ? "" : ": forward . " + example))
        .costing("CoreDNS no longer follows changes to the node's servers");
  }

  /** Uses the servers that the input shows, or else asks for one. */
  private static Fix withServers(
      Fix fix, List<IpAddress> servers, Function<String, List<Edit>> edits) {
    return servers.isEmpty()
        ? fix.askingFor(Words.SERVER, address -> edits.apply(address.toString()))
        : fix.editing(edits.apply(servers.stream().map(IpAddress::toString).collect(joining(" "))));
  }
}
