package dev.whydns.simulation.docker;

import com.google.common.collect.Iterables;
import dev.whydns.docker.ContainerRuntime;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.view.server.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Docker's DNS server in a container on a user-defined network. It knows the containers' names, and
 * forwards the rest.
 */
record EmbeddedDns(Place place) implements DnsServer {
  static final IpAddress ADDRESS = IpAddress.of("127.0.0.11");

  private static final int MOST_SERVERS = 3;

  /** Docker 26 and later list the servers in a comment, as {@code [host(127.0.0.53) 10.0.0.2]}. */
  private static final Pattern LISTED =
      Pattern.compile("(?m)^# (?:ExtServers: \\[([^\\]]*+)\\]|NO EXTERNAL NAMESERVERS DEFINED())");

  /** A server, and the place in whose network it is asked. */
  private record Outlet(Word server, Place from) {}

  @Override
  public String name() {
    return "Docker's embedded DNS server";
  }

  @Override
  public Reply answer(Request request, Walk walk) {
    return PeerRecords.answer(place, request.question(), walk)
        .orElseGet(() -> forward(request.question(), walk));
  }

  private Reply forward(Question question, Walk walk) {
    Optional<List<Outlet>> outlets = listedOutlets().or(() -> derivedOutlets(walk));
    if (outlets.isEmpty()) {
      walk.note(place, "it forwards to the nameservers of Docker's host, which are not shown");
      return Reply.of(Reply.Kind.UPSTREAM);
    }
    // Docker 20.10 takes only an authoritative server's word that there is no such name.
    boolean doubtsDenials = isRelease(version -> !version.isAtLeast(23, 0, 0));
    Reply last = Reply.of(Reply.Kind.SERVFAIL);
    for (Outlet outlet : Iterables.limit(outlets.get(), MOST_SERVERS)) {
      Optional<IpAddress> address = IpAddress.parseScoped(outlet.server.text());
      if (address.isEmpty()) {
        return walk.undecided(place, "the server " + Prose.quote(outlet.server) + " is not known");
      }
      Evidence why = new Evidence(outlet.server.span(), "Docker forwards to this server");
      Reply reply = walk.send(outlet.from, Upstream.of(Endpoint.dns(address.get()), why), question);
      boolean failed =
          reply.isLost() || reply.is(Reply.Kind.SERVFAIL) || reply.is(Reply.Kind.REFUSED);
      last = failed ? Reply.of(Reply.Kind.SERVFAIL) : reply;
      if (!failed && !(doubtsDenials && reply.isNxdomain() && !reply.authoritative())) {
        break;
      }
    }
    return last;
  }

  private boolean isRelease(Predicate<Version> test) {
    return place
        .node()
        .flatMap(node -> node.latest(ContainerRuntime.class))
        .map(ContainerRuntime::version)
        .filter(test)
        .isPresent();
  }

  /** Returns the servers that Docker chose when the container started, if its file tells. */
  private Optional<List<Outlet>> listedOutlets() {
    Optional<Source> file = place.file(FilePath.RESOLV_CONF).value();
    Matcher listed = LISTED.matcher(file.map(Source::text).orElse(""));
    if (!listed.find()) {
      return Optional.empty();
    }
    int list = listed.start(1) >= 0 ? 1 : 2;
    List<Outlet> outlets = new ArrayList<>();
    for (Word word : file.orElseThrow().span(listed.start(list), listed.end(list)).words()) {
      if (!word.text().matches("host\\(.*\\)")) {
        outlets.add(new Outlet(word, place));
      } else if (place.node().isPresent()) {
        outlets.add(
            new Outlet(word.part("host(".length(), word.text().length() - 1), place.node().get()));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(outlets);
  }

  /** The host's loopback servers are asked from its namespace, and from Docker 28 all of them. */
  private Optional<List<Outlet>> derivedOutlets(Walk walk) {
    ContainerResolver resolver = new ContainerResolver(walk.snapshot(), place);
    List<Word> given = resolver.overrides().servers();
    if (!given.isEmpty()) {
      return Optional.of(given.stream().map(server -> new Outlet(server, place)).toList());
    }
    Fact<ResolvConf> host = resolver.hostFile(FilePath.RESOLV_CONF);
    if (walk.use(host).isEmpty()) {
      return Optional.empty();
    }
    Place node = place.node().orElseThrow();
    boolean always = isRelease(version -> version.isAtLeast(28, 0, 0));
    List<Outlet> outlets = new ArrayList<>();
    for (Word server : ContainerResolver.read(host).servers()) {
      boolean loopback =
          IpAddress.parseScoped(server.text()).filter(IpAddress::isLoopback).isPresent();
      outlets.add(new Outlet(server, always || loopback ? node : place));
    }
    return Optional.of(outlets);
  }
}
