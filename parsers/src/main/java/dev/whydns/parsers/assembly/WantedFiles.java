package dev.whydns.parsers.assembly;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.dnsmasq.DnsmasqConf;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.forwarder.ServerConf;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.source.FilePath;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The files that bear on a machine's lookups: those at usual paths, and those that they name. */
final class WantedFiles {
  /** A file that another names, and the kind that it is read as. */
  record Named(FilePath pattern, Optional<String> kind) {}

  private static final List<FilePath> OF_EVERY_ROOT =
      Stream.of(
              """
              /etc/os-release /etc/hostname
              /etc/resolv.conf /etc/nsswitch.conf /etc/hosts /etc/host.conf /etc/mdns.allow
              /etc/systemd/resolved.conf /usr/lib/systemd/resolved.conf
              /etc/systemd/resolved.conf.d/*.conf /run/systemd/resolved.conf.d/*.conf
              /usr/local/lib/systemd/resolved.conf.d/*.conf /usr/lib/systemd/resolved.conf.d/*.conf
              /run/systemd/resolve/resolv.conf /run/systemd/resolve/stub-resolv.conf
              /etc/systemd/network/*.network /etc/systemd/network/*.network.d/*.conf
              /run/systemd/network/*.network
              /etc/NetworkManager/NetworkManager.conf /etc/NetworkManager/conf.d/*.conf
              /usr/lib/NetworkManager/conf.d/*.conf /etc/NetworkManager/dnsmasq.d/*
              /etc/sysconfig/network-scripts/ifcfg-* /etc/dhcp/dhclient.conf
              /etc/dnsmasq.conf /etc/dnsmasq.d/* /run/dnsmasq/resolv.conf
              /etc/unbound/unbound.conf /etc/bind/named.conf /etc/named.conf
              /etc/coredns/Corefile /etc/docker/daemon.json
              /var/lib/kubelet/config.yaml /var/lib/kubelet/kubeadm-flags.env
              /etc/default/kubelet /etc/sysconfig/kubelet
              /etc/systemd/system/kubelet.service.d/*.conf
              /etc/cni/net.d/*.conf /etc/cni/net.d/*.conflist /run/flannel/subnet.env
              /etc/iptables/rules.v4 /etc/iptables/rules.v6
              /etc/sysconfig/iptables /etc/sysconfig/ip6tables
              /proc/sys/net/ipv4/ip_forward /proc/sys/net/bridge/bridge-nf-call-iptables
              /etc/netplan/*.yaml /etc/NetworkManager/system-connections/*
              """
                  .strip()
                  .split("\\s+"))
          .map(FilePath::of)
          .toList();

  private WantedFiles() {}

  /** Returns the paths that are looked at on every machine. A {@code *} is a shell's wildcard. */
  static List<FilePath> ofEveryRoot() {
    return OF_EVERY_ROOT;
  }

  /** Returns the files that a parsed file names. */
  static Stream<Named> namedBy(Object parsed) {
    if (parsed instanceof DnsmasqConf conf) {
      return conf.options().stream().flatMap(WantedFiles::namedBy);
    }
    if (parsed instanceof ServerConf conf) {
      Optional<String> kind = Optional.of(conf.software().mainFile().fileName());
      return conf.statements().stream()
          .flatMap(ServerConf.Statement::flattened)
          .flatMap(statement -> statement.included().stream())
          .filter(path -> !path.endsWith(".key") || path.contains("root"))
          .map(path -> new Named(conf.path().folder().resolve(path), kind));
    }
    if (parsed instanceof KubeletSettings kubelet) {
      return Stream.concat(
          named(kubelet.resolvConf().stream(), "resolv.conf"),
          named(kubelet.configFile().stream(), "kubelet-config"));
    }
    if (parsed instanceof Corefile corefile) {
      return Stream.concat(
          corefile.wantedFiles().stream().map(imported -> new Named(imported, Optional.empty())),
          corefile.blocks().stream().flatMap(WantedFiles::namedBy));
    }
    return Stream.empty();
  }

  private static Stream<Named> namedBy(DnsmasqOption option) {
    Stream<Word> first = option.values().stream().limit(1);
    return switch (option.name()) {
      case "conf-file", "servers-file" -> named(first, "dnsmasq.conf");
      case "conf-dir" ->
          named(first, "dnsmasq.conf")
              .map(folder -> new Named(folder.pattern().resolve("*"), folder.kind()));
      case "resolv-file" -> named(first, "resolv.conf");
      case "addn-hosts" -> named(first, "hosts");
      default -> Stream.empty();
    };
  }

  /** CoreDNS's working folder is not known, and is usually that of its Corefile. */
  private static Stream<Named> namedBy(ServerBlock block) {
    FilePath corefileFolder = CoreDnsInstance.USUAL_COREFILE.folder();
    FilePath folder =
        arguments(block, "root", 1)
            .findFirst()
            .map(root -> corefileFolder.resolve(root.text()))
            .orElse(corefileFolder);
    return Stream.of(
            arguments(block, "file", 1)
                .map(name -> new Named(folder.resolve(name.text()), Optional.of("zone"))),
            arguments(block, "hosts", 1)
                .map(name -> new Named(folder.resolve(name.text()), Optional.of("hosts"))),
            named(arguments(block, "forward", Integer.MAX_VALUE), "resolv.conf"),
            named(arguments(block, "proxy", Integer.MAX_VALUE), "resolv.conf"))
        .flatMap(Function.identity());
  }

  private static Stream<Word> arguments(ServerBlock block, String plugin, int most) {
    return block.directives(plugin).stream().flatMap(line -> line.arguments().stream().limit(most));
  }

  private static Stream<Named> named(Stream<Word> paths, String kind) {
    return paths
        .map(Word::text)
        .filter(path -> path.startsWith("/") && !Placeholders.isIn(path))
        .map(path -> new Named(FilePath.of(path), Optional.of(kind)));
  }
}
