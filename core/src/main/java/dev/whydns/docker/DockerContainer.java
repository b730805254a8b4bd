package dev.whydns.docker;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How a container was started.
 *
 * @param network the name given to {@code --network}; empty for the default bridge
 * @param extraHosts the values of {@code --add-host}, as {@code name:address}
 * @param names what other containers on its network can call it
 */
public record DockerContainer(
    Optional<Word> network,
    DockerDns dns,
    List<Word> extraHosts,
    List<String> names,
    List<Located<IpAddress>> addresses,
    Span span)
    implements Observation {
  public boolean isOnHostNetwork() {
    return network.filter(name -> name.is("host")).isPresent();
  }

  /** Tells whether it shares another container's network namespace, and so its resolv.conf. */
  public boolean joinsAnother() {
    return network.filter(name -> name.text().startsWith("container:")).isPresent();
  }

  /** Only such a network has the embedded DNS server. */
  public boolean isOnUserNetwork() {
    return network
            .filter(name -> !Set.of("host", "none", "bridge", "default").contains(name.text()))
            .isPresent()
        && !joinsAnother();
  }
}
