package dev.whydns.rules;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Rule;
import dev.whydns.dnsmasq.DnsmasqConf;
import dev.whydns.docker.ContainerRuntime;
import dev.whydns.docker.Selinux;
import dev.whydns.hosts.HostsFile;
import dev.whydns.kernel.BridgeModule;
import dev.whydns.kernel.FailedInserts;
import dev.whydns.kernel.Sysctl;
import dev.whydns.kernel.TrackedFlow;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterObject;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.machine.Inode;
import dev.whydns.machine.SocketTable;
import dev.whydns.netfilter.state.LoadedRules;
import dev.whydns.netfilter.state.RulesFile;
import dev.whydns.nss.NsswitchConf;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.rules.cluster.ClusterRules;
import dev.whydns.rules.container.ContainerRules;
import dev.whydns.rules.coredns.CoreDnsRules;
import dev.whydns.rules.coredns.release.ReleaseRules;
import dev.whydns.rules.hosts.HostsRules;
import dev.whydns.rules.lookup.LookupRules;
import dev.whydns.rules.netfilter.NetfilterRules;
import dev.whydns.rules.nss.NssRules;
import dev.whydns.rules.packet.PacketRules;
import dev.whydns.rules.podnet.PodNetworkRules;
import dev.whydns.rules.resolv.ResolvRules;
import dev.whydns.rules.resolved.ResolvedRules;
import dev.whydns.rules.topic.Topic;
import dev.whydns.rules.topic.TopicalRule;
import dev.whydns.rules.windows.WindowsRules;
import dev.whydns.simulation.podnet.Links;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.symptom.FailedValidation;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.windows.WindowsResolver;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every rule that comes with whydns. */
public final class BuiltInRules {
  private static final Topic CONTAINERS = Topic.PODS_OR_CONTAINERS;
  private static final Topic COREDNS = Topic.of(CoreDnsInstance.class);
  private static final Topic CLUSTER =
      snapshot -> !Cluster.of(snapshot).all(ClusterObject.class).isEmpty();
  private static final Topic POD_NETWORK =
      snapshot ->
          !PodNetwork.of(snapshot).ranges().isEmpty()
              || snapshot.places().stream().anyMatch(place -> !Links.ranges(place).isEmpty());
  private static final Topic FIREWALL = Topic.of(LoadedRules.class, RulesFile.class);

  /** The rules that read something else than the rest of their family. */
  private static final Map<String, Topic> OWN_TOPICS =
      Map.ofEntries(
          Map.entry("resolv-unreadable", Topic.of(Inode.class)),
          Map.entry("resolved-dnssec-fails", Topic.of(SeenLookup.class, FailedValidation.class)),
          Map.entry(
              "port-53-conflict",
              Topic.of(
                  SocketTable.class, DnsmasqConf.class, CoreDnsInstance.class, ResolvedConf.class)),
          Map.entry("coredns-selinux-exec-denied", Topic.of(Selinux.class, ContainerRuntime.class)),
          Map.entry("kubelet-resolv-conf-missing", Topic.of(KubeletSettings.class)),
          Map.entry("bridge-netfilter-off", Topic.of(Sysctl.Reading.class, BridgeModule.class)),
          Map.entry("ip-forward-off", Topic.of(Sysctl.Reading.class)),
          Map.entry("conntrack-table-full", Topic.of(Sysctl.Reading.class)),
          Map.entry("conntrack-insert-race", Topic.of(FailedInserts.class)),
          Map.entry("conntrack-stale-entry", Topic.of(TrackedFlow.Listing.class)));

  private static final List<Rule> ALL =
      Stream.of(
              about(Topic.of(ResolvConf.class), ResolvRules.all()),
              about(Topic.of(NsswitchConf.class), NssRules.all()),
              about(Topic.of(HostsFile.class), HostsRules.all()),
              about(Topic.of(ResolvedConf.class, ResolvedStatus.class), ResolvedRules.all()),
              LookupRules.all().stream(),
              about(CONTAINERS, ContainerRules.all()),
              about(COREDNS, CoreDnsRules.all()),
              about(COREDNS, ReleaseRules.all()),
              about(CLUSTER, ClusterRules.all()),
              about(POD_NETWORK, PodNetworkRules.all()),
              about(Topic.of(WindowsResolver.class), WindowsRules.all()),
              about(FIREWALL, NetfilterRules.all()),
              about(FIREWALL, PacketRules.all()))
          .flatMap(family -> family)
          .toList();

  private BuiltInRules() {}

  public static List<Rule> all() {
    return ALL;
  }

  private static Stream<Rule> about(Topic topic, List<Rule> family) {
    return family.stream()
        .map(
            rule ->
                rule instanceof TopicalRule
                    ? rule
                    : new Covered(rule, OWN_TOPICS.getOrDefault(rule.id().text(), topic)));
  }

  /** A rule that does not declare its own topic. */
  private record Covered(Rule rule, Topic topic) implements Rule {
    @Override
    public DiagnosisId id() {
      return rule.id();
    }

    @Override
    public boolean appliesTo(Snapshot snapshot) {
      return topic.isShownBy(snapshot) && rule.appliesTo(snapshot);
    }

    @Override
    public Stream<? extends Diagnosis> check(Context context) {
      return rule.check(context);
    }

    @Override
    public String toString() {
      return id().toString();
    }
  }
}
