package dev.whydns.simulation.datapath;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.text.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A Linux bridge that leads to one range of pods, containers or virtual machines.
 *
 * @param span the line that shows it; empty if it is only Docker's default
 */
public record Bridge(String name, Cidr range, Optional<Span> span) {
  static final Bridge DOCKER_DEFAULT =
      new Bridge("docker0", new Cidr(IpAddress.of("172.17.0.0"), 16), Optional.empty());

  private static final Pattern OF_PODS =
      Pattern.compile("cni\\d|cbr\\d|kube-bridge|weave|bridge|mynet\\d?");
  private static final Pattern OF_OTHERS =
      Pattern.compile(
          "docker0|docker_gwbridge|br-[0-9a-f]{12}|(?:cni-)?podman\\d++|(?:virbr|lx[cd]br|incusbr|nerdctl)\\d++");

  /** No usual command shows the type of a link, so the programs' own names for them must do. */
  static boolean isNamedLikeOne(String device) {
    return OF_PODS.matcher(device).matches() || OF_OTHERS.matcher(device).matches();
  }

  public boolean isForPods() {
    return !OF_OTHERS.matcher(name).matches();
  }

  public boolean isDockersDefault() {
    return name.equals(DOCKER_DEFAULT.name);
  }

  /** Returns the first address of the range, which by custom is the bridge's own. */
  IpAddress gateway() {
    IpAddress network = range.network();
    String text = network.toString();
    if (network.isV6()) {
      return IpAddress.parse(text + "1").filter(range::contains).orElse(network);
    }
    int last = text.lastIndexOf('.') + 1;
    return IpAddress.parse(text.substring(0, last) + (Numbers.leading(text.substring(last)) + 1))
        .orElse(network);
  }

  public List<Evidence> evidence() {
    return span.map(line -> new Evidence(line, range + " is on the bridge " + name)).stream()
        .toList();
  }
}
