package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Version;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What is known of the plugins outside a release's stock list. */
final class PluginNames {
  /** What NodeLocal DNSCache compiles in. */
  private static final Set<String> NODE_LOCAL =
      DnsWords.words(
          """
          bind bufsize cache debug dns64 errors forward health hosts loadbalance log loop pprof
          prometheus reload rewrite template trace whoami\
          """);

  /** The plugins of CoreDNS's list of external ones, and those that well-known builds add. */
  static final Set<String> EXTERNAL =
      DnsWords.words(
          """
          ads alias alternate amazondns blocker blocklist consul demo dnsredir dnssd docker
          dockerdiscovery dso dump dynapi ebpf ens example fallback fanout filter finalize firewall
          flatten gathersrv git gravwell gslb idetcd ipecho ipin json k8s_cache k8s_crd
          k8s_dns_chaos k8s_event k8s_gateway kubeapi kubeendpoints kubeforward kubenodes kubepods
          kubernetai lighthouse mdns meship meshname multicluster mysql mysql_extend netbox
          ocp_dnsnameresolver opa pdsql pocketbase rebind records recursor redis redis_cache redisc
          responsefilter rlc rrl tailscale themis umbrella unbound warnlist wgsd\
          """);

  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_-]*+");

  private static final Pattern ZONE =
      Pattern.compile("[\\w./-]*+:\\d++|\\.|[a-z][\\w-]*+\\.[\\w.-]*+");

  private PluginNames() {}

  /** Tells whether the node-local cache that is built on a release has a plugin. */
  static boolean isInNodeCache(String plugin, Version release) {
    return NODE_LOCAL.contains(plugin)
        || (plugin.equals("timeouts") && release.isAtLeast(1, 13, 2));
  }

  /**
   * One letter is added, dropped or changed, or two swap. Real plugins are as near as two letters.
   */
  private static boolean isOneSlipFrom(String typed, String name) {
    int shorter = Math.min(typed.length(), name.length());
    int start = 0;
    while (start < shorter && typed.charAt(start) == name.charAt(start)) {
      start++;
    }
    int end = 0;
    while (start + end < shorter
        && typed.charAt(typed.length() - 1 - end) == name.charAt(name.length() - 1 - end)) {
      end++;
    }
    String written = typed.substring(start, typed.length() - end);
    String meant = name.substring(start, name.length() - end);
    return (written.length() < 2 && meant.length() < 2)
        || (written.length() == 2 && new StringBuilder(written).reverse().toString().equals(meant));
  }

  /** Says why a name that no release has is a slip, and not a plugin of someone's own build. */
  static Optional<String> slip(String name) {
    Optional<String> meant =
        PluginSyntax.names().stream()
            .filter(stock -> isOneSlipFrom(name.toLowerCase(Locale.ROOT), stock))
            .sorted()
            .findFirst();
    if (meant.isPresent()) {
      return Optional.of(" (did you mean " + Prose.quote(meant.get()) + "?)");
    }
    if (ZONE.matcher(name).matches()) {
      return Optional.of(" (a server block cannot stand inside another; is a '}' missing above?)");
    }
    if (!NAME.matcher(name).matches()) {
      return Optional.of(name.endsWith("{") ? " (a brace needs a blank before it)" : "");
    }
    List<String> owners = PluginSyntax.withOption(name);
    return owners.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ", which is an option of " + Prose.list(owners) + " and belongs in braces there");
  }
}
