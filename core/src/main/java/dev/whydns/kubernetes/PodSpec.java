package dev.whydns.kubernetes;

import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/** The parts of a pod's specification that bear on lookups, as written. */
public record PodSpec(
    Optional<Located<DnsPolicy>> dnsPolicy,
    Optional<Located<Boolean>> hostNetwork,
    DnsConfig dnsConfig,
    List<HostAlias> hostAliases,
    Optional<Word> hostname,
    Optional<Word> subdomain,
    List<Container> containers,
    PodNeeds needs,
    boolean windows,
    Span span) {

  /**
   * What a pod adds to the resolv.conf of its policy. Options read {@code ndots:2} or {@code
   * rotate}.
   */
  public record DnsConfig(List<Word> nameservers, List<Word> searches, List<Word> options) {}

  /** A line that the kubelet adds to the pod's hosts file. */
  public record HostAlias(Word address, List<Word> names) {}

  /** Returns the policy, which is ClusterFirst if none is written. */
  public DnsPolicy policy() {
    return dnsPolicy.map(Located::value).orElse(DnsPolicy.CLUSTER_FIRST);
  }

  /** Tells whether this is a manifest's spec, in which a missing field has its default. */
  public boolean isWhole() {
    return policy() != DnsPolicy.NOT_SHOWN;
  }

  public boolean usesHostNetwork() {
    return hostNetwork.map(Located::value).orElse(false);
  }
}
