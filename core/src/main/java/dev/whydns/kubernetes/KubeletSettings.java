package dev.whydns.kubernetes;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/**
 * What one file or command line tells the kubelet. An empty resolvConf is a value of its own.
 *
 * @param configFile the value of {@code --config}
 */
public record KubeletSettings(
    Layer layer,
    Optional<Located<List<Word>>> clusterDns,
    Optional<Word> clusterDomain,
    Optional<Word> resolvConf,
    Optional<Word> configFile,
    Optional<Boolean> expandedDnsConfig,
    Span span)
    implements Observation {

  /** Where settings come from. A later layer overrides an earlier one. */
  public enum Layer {
    /** A KubeletConfiguration that belongs to no one node, such as kubeadm's ConfigMap. */
    CLUSTER,
    CONFIG_FILE,
    DROP_IN,
    /** Flags in a unit or an environment file. */
    FLAGS,
    /** KUBELET_EXTRA_ARGS, which kubeadm's unit puts last. */
    EXTRA_FLAGS,
    /** The command line of the running kubelet. */
    PROCESS
  }

  @Override
  public Object subject() {
    return List.of(KubeletSettings.class, layer);
  }
}
