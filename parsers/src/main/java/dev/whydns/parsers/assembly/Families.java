package dev.whydns.parsers.assembly;

import dev.whydns.parsers.cluster.KubeletInputs;
import dev.whydns.parsers.cluster.KubernetesInputs;
import dev.whydns.parsers.coredns.input.CoreDnsInputs;
import dev.whydns.parsers.dnsmasq.DnsmasqInputs;
import dev.whydns.parsers.docker.ComposeInputs;
import dev.whydns.parsers.docker.DockerInputs;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.forwarder.ForwarderInputs;
import dev.whydns.parsers.generated.GeneratedFiles;
import dev.whydns.parsers.host.HostInputs;
import dev.whydns.parsers.hosts.input.HostsInputs;
import dev.whydns.parsers.intermediary.IntermediaryInputs;
import dev.whydns.parsers.kernel.FirewallManagerInputs;
import dev.whydns.parsers.kernel.KernelInputs;
import dev.whydns.parsers.kubectl.ClusterDumpInputs;
import dev.whydns.parsers.kubectl.KubectlInputs;
import dev.whydns.parsers.netconfig.NetConfigInputs;
import dev.whydns.parsers.netfilter.input.NetfilterInputs;
import dev.whydns.parsers.netfilter.input.NftablesInputs;
import dev.whydns.parsers.nss.input.NssInputs;
import dev.whydns.parsers.podnet.PodNetworkInputs;
import dev.whydns.parsers.resolv.input.ResolvInputs;
import dev.whydns.parsers.resolved.input.ResolvedInputs;
import dev.whydns.parsers.symptom.SymptomInputs;
import dev.whydns.parsers.windows.WindowsInputs;
import dev.whydns.parsers.wire.WireInputs;
import java.util.List;

/** Every domain whose inputs are read. Formats are tried, and finish steps run, in this order. */
final class Families {
  static final List<InputFamily> ALL =
      List.of(
          // Files of a host.
          new ResolvInputs(),
          new NssInputs(),
          new HostsInputs(),
          new ResolvedInputs(),
          new DnsmasqInputs(),
          new ForwarderInputs(),
          new NetConfigInputs(),
          new HostInputs(),
          new IntermediaryInputs(),
          new SymptomInputs(),
          // The packet's way.
          new NetfilterInputs(),
          new NftablesInputs(),
          new KernelInputs(),
          new FirewallManagerInputs(),
          new WireInputs(),
          // The cluster: kubernetes comes before coredns, which needs its pods.
          new KubeletInputs(),
          new KubernetesInputs(),
          new KubectlInputs(),
          new ClusterDumpInputs(),
          new DockerInputs(),
          new ComposeInputs(),
          new PodNetworkInputs(),
          new WindowsInputs(),
          new CoreDnsInputs(),
          new GeneratedFiles());

  private Families() {}
}
