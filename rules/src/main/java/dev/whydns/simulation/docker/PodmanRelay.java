package dev.whydns.simulation.docker;

import com.google.common.collect.Iterables;
import dev.whydns.docker.DockerContainer;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Word;
import dev.whydns.view.server.Upstream;
import java.util.List;
import java.util.Optional;

/**
 * A part of Podman that asks the host's nameservers on a container's behalf, from the host's
 * network.
 *
 * @param knowsPeers whether this is aardvark-dns. pasta and slirp4netns only relay, and to the
 *     first nameserver alone.
 */
record PodmanRelay(String name, Place place, boolean knowsPeers) implements DnsServer {
  @Override
  public Reply answer(Request request, Walk walk) {
    Optional<Reply> own =
        knowsPeers
            ? PeerRecords.answer(request.sender(), request.question(), walk)
            : Optional.empty();
    if (own.isPresent()) {
      return own.get();
    }
    Fact<ResolvConf> file = place.file(FilePath.RESOLV_CONF, ResolvConf.class);
    List<Word> given =
        request
            .sender()
            .latest(DockerContainer.class)
            .filter(it -> knowsPeers)
            .map(it -> it.dns().servers())
            .orElse(List.of());
    if (given.isEmpty() && walk.use(file).isEmpty()) {
      walk.note(place, "it forwards to the nameservers of Podman's host, which are not shown");
      return Reply.of(Reply.Kind.UPSTREAM);
    }
    List<Word> servers = given.isEmpty() ? ContainerResolver.read(file).servers() : given;
    for (Word server : Iterables.limit(servers, knowsPeers ? servers.size() : 1)) {
      Optional<IpAddress> address = IpAddress.parseScoped(server.text());
      if (address.isEmpty()) {
        break;
      }
      Evidence why = new Evidence(server.span(), name + " forwards to this server");
      Reply reply =
          walk.send(place, Upstream.of(Endpoint.dns(address.get()), why), request.question());
      if (!reply.isLost()) {
        return reply;
      }
      if (!knowsPeers || server.equals(Iterables.getLast(servers))) {
        return Reply.of(Reply.Kind.SILENCE);
      }
    }
    return walk.undecided(place, "the servers that " + name + " asks are not known");
  }
}
