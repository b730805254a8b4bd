package dev.whydns.kubernetes;

import dev.whydns.clue.DnsInstallation;
import dev.whydns.cluster.ApiObject;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A Service.
 *
 * @param addresses its cluster addresses; none if it is headless, external, or not yet created
 * @param selector the labels of its pods; empty if it has no selector, or if that is not shown
 * @param keepsToNode the line with {@code internalTrafficPolicy: Local}
 * @param detailed false for a row of a table, which lacks port names and target ports
 */
public record Service(
    Metadata metadata,
    List<Located<IpAddress>> addresses,
    boolean headless,
    Optional<Word> externalName,
    List<Port> ports,
    Optional<Located<Map<String, String>>> selector,
    boolean publishesNotReady,
    Optional<Span> keepsToNode,
    boolean detailed)
    implements ClusterObject {
  public static final String KIND = ApiObject.SERVICE;

  /** Tells whether this is the cluster's DNS service, by its usual names and label. */
  public boolean isClusterDns() {
    boolean named = DnsInstallation.isUsualService(name());
    boolean system = DnsInstallation.isUsualNamespace(namespace());
    boolean labelled =
        "kube-dns".equals(metadata.labels().get("k8s-app"))
            && !name().endsWith("-upstream")
            && ports.stream().anyMatch(Port::isUdpDns);
    return !headless && (name().equals("kube-dns") || (system && (named || labelled)));
  }

  public boolean selects(Map<String, String> labels) {
    return selector.isPresent() && labels.entrySet().containsAll(selector.get().value().entrySet());
  }
}
