package dev.whydns.simulation.docker;

import dev.whydns.docker.DockerContainer;
import dev.whydns.net.Endpoint;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Layer;
import dev.whydns.simulation.Network;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import java.util.Optional;

/** Docker's embedded DNS server. */
public final class DockerLayer implements Layer {

  /** Port 53 of the embedded server exists only as a nat rule, so no socket table shows it. */
  @Override
  public Optional<Reply> carry(Place sender, Endpoint server, Question question, Walk walk) {
    Place own = Network.namespaceOf(sender);
    if (!server.equals(Endpoint.dns(EmbeddedDns.ADDRESS))
        || own.kind() == Place.Kind.POD
        || !hasEmbeddedDns(own)) {
      return Optional.empty();
    }
    return Optional.of(
        walk.network()
            .serve(
                Fact.known(new EmbeddedDns(own), Origin.configured()),
                new DnsServer.Request(sender, server, question)));
  }

  /** What looks like a node may be a container, whose resolv.conf then gives it away. */
  private static boolean hasEmbeddedDns(Place place) {
    Optional<DockerContainer> container = place.latest(DockerContainer.class);
    if (container.isPresent()) {
      return container.get().isOnUserNetwork()
          || container.get().joinsAnother()
          || place.file(FilePath.RESOLV_CONF).isKnown();
    }
    return place.kind() == Place.Kind.CONTAINER
        || ContainerResolver.read(place.file(FilePath.RESOLV_CONF, ResolvConf.class))
            .servers()
            .stream()
            .anyMatch(word -> word.is(EmbeddedDns.ADDRESS.toString()));
  }
}
