package dev.whydns.simulation.docker;

import dev.whydns.docker.DockerContainer;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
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
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import java.util.Map;
import java.util.Optional;

/** The DNS servers of Docker and Podman, and containers that have no network. */
public final class DockerLayer implements Layer {
  private static final String AARDVARK = "aardvark-dns";
  private static final Map<IpAddress, String> RELAYS =
      Map.of(
          IpAddress.of("169.254.1.1"), "pasta",
          IpAddress.of("169.254.0.1"), "pasta",
          IpAddress.of("10.0.2.3"), "slirp4netns");

  @Override
  public Optional<Fact<DnsServer>> listener(Snapshot snapshot, Place place, Endpoint local) {
    Fact<SocketTable.Listener> socket =
        SocketTable.listenerAt(place, SocketTable.Protocol.UDP, local);
    return socket
        .value()
        .flatMap(SocketTable.Listener::process)
        .filter(AARDVARK::equals)
        .map(name -> socket.map(held -> new PodmanRelay(name, place, true)));
  }

  /** No socket table shows these servers: a nat rule or a network stack diverts the query. */
  @Override
  public Optional<Reply> carry(Place sender, Endpoint server, Question question, Walk walk) {
    Place own = Network.namespaceOf(sender);
    Optional<DockerContainer> container = own.latest(DockerContainer.class);
    if (container.filter(DockerContainer::hasNoNetwork).isPresent() && !server.address().isSelf()) {
      Span mode = container.get().mode().orElseThrow().span();
      walk.note(
          own,
          "there is no route to " + server.address(),
          new Evidence(mode, "the container has no network"));
      return Optional.of(Reply.of(Reply.Kind.UNREACHABLE));
    }
    return hiddenServer(own, server)
        .map(
            found ->
                walk.network()
                    .serve(
                        Fact.known(found, Origin.configured()),
                        new DnsServer.Request(sender, server, question)));
  }

  private static Optional<DnsServer> hiddenServer(Place own, Endpoint server) {
    if (own.kind() == Place.Kind.POD || !server.equals(Endpoint.dns(server.address()))) {
      return Optional.empty();
    }
    if (server.address().equals(EmbeddedDns.ADDRESS) && hasEmbeddedDns(own)) {
      return Optional.of(new EmbeddedDns(own));
    }
    String relay = RELAYS.getOrDefault(server.address(), "");
    boolean relayed =
        !relay.isEmpty()
            && own.latest(DockerContainer.class)
                .flatMap(DockerContainer::mode)
                .filter(mode -> mode.text().startsWith(relay))
                .isPresent();
    return own.node().filter(host -> relayed).map(host -> new PodmanRelay(relay, host, false));
  }

  /** What looks like a node may be a container, whose resolv.conf then gives it away. */
  private static boolean hasEmbeddedDns(Place place) {
    Optional<DockerContainer> container = place.latest(DockerContainer.class);
    if (container.isPresent()) {
      return !container.get().podman()
          && (container.get().isOnUserNetwork()
              || container.get().joinsAnother()
              || place.file(FilePath.RESOLV_CONF).isKnown());
    }
    return place.kind() == Place.Kind.CONTAINER
        || ContainerResolver.read(place.file(FilePath.RESOLV_CONF, ResolvConf.class))
            .servers()
            .stream()
            .anyMatch(word -> word.is(EmbeddedDns.ADDRESS.toString()));
  }
}
