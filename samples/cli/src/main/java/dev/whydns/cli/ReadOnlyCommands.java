package dev.whydns.cli;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * All that doctor may run after it has collected. A report's commands quote the input, so they only
 * select from this list. None changes anything, captures packets or prints a secret.
 */
final class ReadOnlyCommands {
  /** A word in angle brackets is an argument, which {@link #fits} checks. */
  private static final List<List<String>> ALL =
      """
      getent hosts <name>
      getent -s dns ahosts <name>
      dig <dotted-name>
      dig <dotted-name> <type>
      dig +search <dotted-name> <type>
      dig <server> <dotted-name>
      dig <server> <dotted-name> <type>
      dig <server> <dotted-name> +tcp
      dig <server> <dotted-name> +cd
      nslookup -type=AAAA <name>
      hostname
      ldd --version
      ip address
      ip route
      ip route show table all
      ip route get <address>
      sysctl net.ipv4.ip_forward
      sysctl net.bridge.bridge-nf-call-iptables
      ipvsadm -Ln
      pgrep -a <unit>
      systemctl is-active <unit>
      journalctl -u <unit> -n 50
      journalctl -n 50 -u dnsmasq -u unbound -u named
      journalctl -b -u network-online.target
      ls -l <file>
      ls /etc/cni/net.d
      ls /etc/dhcp/dhclient-enter-hooks.d
      docker ps -a
      docker compose config
      podman ps -a
      kubectl get namespaces
      kubectl get nodes -o wide
      kubectl get pods -A -o wide
      kubectl get namespaces,pods -A -o wide --show-labels
      kubectl get <kind> -A
      kubectl get <kind> -A -o yaml
      kubectl get <kind> -n <namespace>
      kubectl get <kind> -n <namespace> -o yaml
      kubectl -n kube-system get <kind>
      kubectl -n kube-system get pods -o wide
      kubectl -n kube-system get pods -l k8s-app=kube-dns
      kubectl -n kube-system get configmap coredns -o yaml
      kubectl -n kube-system get configmap coredns coredns-custom -o yaml
      kubectl -n kube-system logs -l k8s-app=kube-dns --tail=50
      """
          .lines()
          .map(ReadOnlyCommands::wordsOf)
          .toList();

  private final List<DomainName> names;
  private final Set<IpAddress> servers;

  /**
   * Starts on the commands for one machine.
   *
   * @param names the only names that may be asked for
   * @param servers the only servers that may be asked
   */
  ReadOnlyCommands(List<String> names, Set<IpAddress> servers) {
    this.names = names.stream().map(DomainName::of).toList();
    this.servers = servers;
  }

  /** Returns the words of a command, if it is on the list. */
  Optional<List<String>> select(String command) {
    List<String> words = wordsOf(command);
    return ALL.stream().anyMatch(listed -> matches(listed, words))
        ? Optional.of(words)
        : Optional.empty();
  }

  private boolean matches(List<String> listed, List<String> words) {
    return listed.size() == words.size()
        && IntStream.range(0, words.size()).allMatch(at -> fits(listed.get(at), words.get(at)));
  }

  private boolean fits(String listed, String word) {
    return switch (listed) {
      case "<name>" -> word.matches("\\w[\\w.-]*") && names.contains(DomainName.of(word));
      // dig would take a name such as ns or in for a type or a class.
      case "<dotted-name>" -> word.contains(".") && fits("<name>", word);
      case "<server>" ->
          word.startsWith("@")
              && IpAddress.parse(word.substring(1)).filter(servers::contains).isPresent();
      case "<address>" -> IpAddress.parse(word).isPresent();
      case "<type>" -> word.matches("A|AAAA|SRV");
      case "<unit>" ->
          word.matches("systemd-resolved|NetworkManager|avahi-daemon|dnsmasq|unbound|named|nscd");
      case "<file>" -> word.matches("/etc/(?:resolv\\.conf|hosts|nsswitch\\.conf)");
      case "<kind>" -> word.matches("(?:svc|services)(?:,endpoints)?|endpoints|networkpolicy");
      case "<namespace>" -> word.matches("[a-z0-9][a-z0-9-]{0,62}");
      default -> listed.equals(word);
    };
  }

  private static List<String> wordsOf(String command) {
    return List.of(command.split(" ", -1));
  }
}
