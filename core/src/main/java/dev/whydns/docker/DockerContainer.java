package dev.whydns.docker;

import dev.whydns.hosts.HostsLine;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a container was started, by Docker or by Podman.
 *
 * @param mode {@code host}, {@code none}, {@code container:NAME} or a default network, if the
 *     container asks for one
 * @param attachments the user-defined networks that it is on
 * @param hostsLines what the engine adds to its hosts file
 * @param networksOnly whether nothing else is shown, so that its files cannot be derived
 */
public record DockerContainer(
    boolean podman,
    Optional<Word> mode,
    List<Attachment> attachments,
    List<Located<IpAddress>> addresses,
    DockerDns dns,
    List<HostsLine> hostsLines,
    boolean networksOnly,
    Span span)
    implements Observation {
  /** A container's place on a user-defined network, and what others there can call it. */
  public record Attachment(Word network, List<String> names, List<Located<IpAddress>> addresses) {
    public boolean answersTo(DomainName name) {
      return names.stream()
          .flatMap(own -> Stream.of(own, own + "." + network))
          .anyMatch(own -> DomainName.of(own).equals(name));
    }
  }

  public boolean isOnHostNetwork() {
    return mode.filter(name -> name.is("host")).isPresent();
  }

  public boolean hasNoNetwork() {
    return mode.filter(name -> name.is("none")).isPresent();
  }

  /** Tells whether it shares another container's network namespace, and so its resolv.conf. */
  public boolean joinsAnother() {
    return mode.filter(name -> name.text().matches("(?:container|service):.*")).isPresent();
  }

  /** Only such a network has a DNS server that knows the containers' names. */
  public boolean isOnUserNetwork() {
    return !attachments.isEmpty();
  }

  public boolean isOn(Word network) {
    return attachments.stream().anyMatch(own -> own.network().is(network.text()));
  }
}
