package dev.whydns.simulation.docker;

import dev.whydns.docker.DockerContainer;
import dev.whydns.hosts.HostsFile;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.kubernetes.GeneratedHosts;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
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
                    && !container.podman()
                    && !container.networksOnly()
                    && place.file(FilePath.HOSTS).isUnknown())
        .map(
            container ->
                Fact.known(
                    GeneratedHosts.of(
                        container.span(), GeneratedHosts.LOCALHOST, container.hostsLines()),
                    Origin.generated(List.of())));
  }
}
