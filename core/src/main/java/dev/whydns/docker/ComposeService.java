package dev.whydns.docker;

import dev.whydns.kubernetes.NeededHost;
import dev.whydns.net.Cidr;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/**
 * What a Compose project says of a container, besides how it is started.
 *
 * @param needs the hosts in its environment and its commands, with variables filled in
 * @param subnets the ranges that the project declares for the container's networks
 * @param rendered whether Compose printed this itself, so that no other file or variable changes it
 * @param whole whether every part of the project that bears on names and networks was read
 * @param open whether names from outside the project may reach it: on an external network, the
 *     host's, or through a search list or a server of its own
 */
public record ComposeService(
    Word name,
    String image,
    Optional<Word> profile,
    List<PublishedPort> ports,
    List<NeededHost> needs,
    List<Located<Cidr>> subnets,
    boolean rendered,
    boolean whole,
    boolean open)
    implements Observation {
  /** A port of the container that the host forwards to it. */
  public record PublishedPort(String onHost, int inside, boolean udp, Span span) {}
}
