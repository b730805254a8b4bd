package dev.whydns.simulation.datapath;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.text.Numbers;
import dev.whydns.view.kernel.Bridge;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A bridge with guests.
 *
 * @param span the line that shows it; empty if it is only Docker's default
 */
record GuestBridge(String name, Cidr range, boolean isForPods, Optional<Span> span)
    implements Bridge {
  static final GuestBridge DOCKER_DEFAULT =
      new GuestBridge("docker0", new Cidr(IpAddress.of("172.17.0.0"), 16), false, Optional.empty());

  private static final Pattern OF_PODS = Pattern.compile("cni\\d|cbr\\d|kube-bridge|weave|bridge");
  private static final Pattern OF_OTHERS =
      Pattern.compile(
          "docker0|docker_gwbridge|br-[0-9a-f]{12}|(?:cni-)?podman\\d++"
              + "|(?:virbr|lx[cd]br|incusbr|nerdctl)\\d++");

  static GuestBridge shown(String name, Cidr range, Span span) {
    return new GuestBridge(name, range, OF_PODS.matcher(name).matches(), Optional.of(span));
  }

  /** A route or a rule does not show the type of a link, but programs name their bridges alike. */
  static boolean isNamedLikeOne(String device) {
    return OF_PODS.matcher(device).matches() || OF_OTHERS.matcher(device).matches();
  }

  GuestBridge forPods() {
    return new GuestBridge(name, range, true, span);
  }

  boolean isDockersDefault() {
    return name.equals(DOCKER_DEFAULT.name);
  }

  IpFamily family() {
    return IpFamily.of(range.network());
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

  @Override
  public List<Evidence> evidence() {
    return span.map(line -> List.of(new Evidence(line, range + " is on the bridge " + name)))
        .orElse(List.of());
  }
}
