package dev.whydns.simulation.docker;

import dev.whydns.docker.DockerContainer;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsLine;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.kubernetes.GeneratedHosts;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/** The files that Docker writes for a container. */
public final class ContainerFiles {
  private ContainerFiles() {}

  public static Optional<Fact<ResolvConf>> resolvConf(
      Snapshot snapshot, Place place, FilePath path) {
    boolean generated =
        place.kind() == Place.Kind.CONTAINER
            && path.equals(FilePath.RESOLV_CONF)
            && place.file(path).isUnknown();
    return generated
        ? Optional.of(new ContainerResolver(snapshot, place).build())
        : Optional.empty();
  }

  public static Optional<Fact<HostsFile>> hostsFile(Place place) {
    return place
        .latest(DockerContainer.class)
        .filter(
            container ->
                !container.isOnHostNetwork()
                    && !container.joinsAnother()
                    && place.file(FilePath.HOSTS).isUnknown())
        .map(
            container -> {
              List<HostsLine> entries =
                  container.extraHosts().stream()
                      .flatMap(entry -> extraHost(entry).stream())
                      .toList();
              return Fact.known(
                  GeneratedHosts.of(container.span(), GeneratedHosts.LOCALHOST, entries),
                  Origin.generated(List.of()));
            });
  }

  /**
   * Reads {@code name:address} or {@code name=address}. The daemon picks the address for {@code
   * host-gateway}.
   */
  private static Optional<HostsLine> extraHost(Word entry) {
    int cut = entry.text().contains("=") ? entry.text().indexOf('=') : entry.text().indexOf(':');
    if (cut <= 0) {
      return Optional.empty();
    }
    Word address = entry.part(cut + 1, entry.text().length());
    return Optional.of(
        new HostsLine(
            address.is("host-gateway") ? new Word("<host-gateway>", address.span()) : address,
            List.of(entry.part(0, cut))));
  }
}
