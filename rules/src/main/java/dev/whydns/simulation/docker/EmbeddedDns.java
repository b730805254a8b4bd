package dev.whydns.simulation.docker;

import dev.whydns.docker.ContainerRuntime;
import dev.whydns.docker.DockerContainer;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.view.server.Upstream;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Docker's DNS server in a container on a user-defined network. It knows the containers' names, and
 * forwards the rest.
 */
record EmbeddedDns(Place place) implements DnsServer {
  static final IpAddress ADDRESS = IpAddress.of("127.0.0.11");

  private static final int MOST_SERVERS = 3;

  @Override
  public String name() {
    return "Docker's embedded DNS server";
  }

  @Override
  public Reply answer(Request request, Walk walk) {
    Question question = request.question();
    Optional<String> network =
        place.latest(DockerContainer.class).flatMap(DockerContainer::network).map(Word::text);
    Optional<DockerContainer> named =
        walk.snapshot().places().stream()
            .flatMap(other -> other.latest(DockerContainer.class).stream())
            .filter(
                other ->
                    other.isOnUserNetwork()
                        && (network.isEmpty() || other.network().map(Word::text).equals(network))
                        && isCalled(other, question.name()))
            .findFirst();
    if (named.isPresent() && !named.get().addresses().isEmpty()) {
      walk.note(
          place,
          question.name() + " is a container on this network",
          new Evidence(named.get().span(), "this container has the name"));
      return Reply.answer(
          named.get().addresses().stream()
              .map(address -> DnsRecord.of(question.name(), address.value()))
              .filter(record -> record.type().equals(question.type()))
              .toList());
    }
    if (named.isPresent() || question.name().labelCount() == 1) {
      return walk.undecided(
          place,
          question.name() + " may be the name of a container",
          new Need("docker inspect " + Printable.shellWord(question.name().toString())));
    }
    return forward(question, walk);
  }

  private static boolean isCalled(DockerContainer container, DomainName name) {
    return container.names().stream()
        .flatMap(own -> Stream.of(own, own + "." + container.network().orElseThrow()))
        .map(DomainName::of)
        .anyMatch(name::equals);
  }

  /**
   * The host's loopback servers are asked from its namespace, and from Docker 28 all its servers.
   */
  private Reply forward(Question question, Walk walk) {
    ContainerResolver resolver = new ContainerResolver(walk.snapshot(), place);
    List<Word> given = resolver.overrides().servers();
    Fact<ResolvConf> host = resolver.hostFile(FilePath.RESOLV_CONF);
    if (given.isEmpty() && walk.use(host).isEmpty()) {
      walk.note(place, "it forwards to the nameservers of Docker's host, which are not shown");
      return Reply.of(Reply.Kind.UPSTREAM);
    }
    boolean fromHost =
        place
            .node()
            .flatMap(node -> node.latest(ContainerRuntime.class))
            .filter(runtime -> runtime.version().isAtLeast(28, 0, 0))
            .isPresent();

    List<Word> servers = given.isEmpty() ? ContainerResolver.read(host).servers() : given;
    for (Word server : servers.subList(0, Math.min(MOST_SERVERS, servers.size()))) {
      Reply reply =
          IpAddress.parseScoped(server.text())
              .map(
                  address ->
                      walk.send(
                          given.isEmpty() && (address.isLoopback() || fromHost)
                              ? place.node().orElseThrow()
                              : place,
                          Upstream.of(
                              Endpoint.dns(address),
                              new Evidence(server.span(), "Docker forwards to this server")),
                          question))
              .orElseGet(
                  () ->
                      walk.undecided(place, "the server " + Prose.quote(server) + " is not known"));
      if (!reply.isLost() && !reply.is(Reply.Kind.SERVFAIL) && !reply.is(Reply.Kind.REFUSED)) {
        return reply;
      }
    }
    return Reply.of(Reply.Kind.SERVFAIL);
  }
}
