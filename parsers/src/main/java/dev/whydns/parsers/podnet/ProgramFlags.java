package dev.whydns.parsers.podnet;

import dev.whydns.cluster.AddressRange.Use;
import dev.whydns.cluster.NetworkComponent;
import dev.whydns.podnet.KubeProxy;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the network settings on the command line of one of the cluster's programs. */
final class ProgramFlags {
  private record RangeFlag(String program, String flag, Use use, NetworkComponent setBy) {}

  private static final List<RangeFlag> RANGES =
      List.of(
          new RangeFlag("kubeadm", "pod-network-cidr", Use.PODS, NetworkComponent.KUBEADM),
          new RangeFlag("kubeadm", "service-cidr", Use.SERVICES, NetworkComponent.KUBEADM),
          new RangeFlag(
              "kube-controller-manager", "cluster-cidr", Use.PODS, NetworkComponent.CONTROL_PLANE),
          new RangeFlag(
              "kube-controller-manager",
              "service-cluster-ip-range",
              Use.SERVICES,
              NetworkComponent.CONTROL_PLANE),
          new RangeFlag(
              "kube-apiserver",
              "service-cluster-ip-range",
              Use.SERVICES,
              NetworkComponent.CONTROL_PLANE),
          new RangeFlag("k3s", "cluster-cidr", Use.PODS, NetworkComponent.K3S),
          new RangeFlag("k3s", "service-cidr", Use.SERVICES, NetworkComponent.K3S),
          new RangeFlag("dockerd", "bip", Use.DOCKER, NetworkComponent.DOCKER));

  private final List<Word> words;

  private ProgramFlags(List<Word> words) {
    this.words = words;
  }

  /** Reads the words of a command line. The program may follow a wrapper, such as hyperkube. */
  static void read(List<Word> commandLine, SettingsDraft settings) {
    List<Word> words =
        commandLine.stream()
            .flatMap(
                word -> word.text().contains(" ") ? word.span().words().stream() : Stream.of(word))
            .toList();
    ProgramFlags flags = new ProgramFlags(words);
    for (Word word : words.stream().takeWhile(each -> !each.text().startsWith("--")).toList()) {
      flags.read(word.text().substring(word.text().lastIndexOf('/') + 1), word.span(), settings);
    }
  }

  /** Reads flags that were picked out of the control plane's manifests or a dump of the cluster. */
  static void readControlPlane(List<Word> words, SettingsDraft settings) {
    words.stream()
        .findFirst()
        .ifPresent(
            first ->
                new ProgramFlags(words).read("kube-controller-manager", first.span(), settings));
  }

  static Optional<KubeProxy.Mode> mode(String name) {
    return Stream.of(KubeProxy.Mode.values())
        .filter(mode -> mode.name().equalsIgnoreCase(name))
        .findFirst();
  }

  private void read(String program, Span span, SettingsDraft settings) {
    RANGES.stream()
        .filter(range -> range.program().equals(program))
        .forEach(range -> settings.range(range.use(), range.setBy(), value(range.flag())));
    if (program.equals("flanneld")) {
      settings.plugin(NetworkComponent.FLANNEL, bool("ip-masq"), span);
    } else if (program.equals("kube-proxy")
        && value("config").isEmpty()
        && words.stream().anyMatch(word -> word.text().startsWith("--"))) {
      // With a configuration file, kube-proxy ignores these flags.
      settings.add(
          new KubeProxy(
              value("proxy-mode").flatMap(word -> mode(word.text()).map(word::holding)),
              SettingsDraft.cidrs(value("cluster-cidr")),
              bool("masquerade-all"),
              true,
              span));
    }
  }

  private Optional<Word> value(String flag) {
    Optional<Word> found = Optional.empty();
    for (int at = 0; at < words.size(); at++) {
      Word word = words.get(at);
      if (word.text().startsWith("--" + flag + "=")) {
        found = Optional.of(word.part(flag.length() + 3, word.text().length()));
      } else if (word.is("--" + flag) && at + 1 < words.size()) {
        found = Optional.of(words.get(at + 1));
      }
    }
    return found.flatMap(word -> word.span().split("\"'").stream().findFirst());
  }

  private Optional<Located<Boolean>> bool(String flag) {
    return words.stream()
        .filter(word -> word.is("--" + flag) || word.text().startsWith("--" + flag + "="))
        .map(word -> word.holding(!word.text().contains("false")))
        .reduce((first, last) -> last);
  }
}
