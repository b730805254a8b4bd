package dev.whydns.view.container;

import dev.whydns.net.DomainName;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;

/** Why one container cannot look up a name that another has. */
public final class Separation {
  private final ContainerView asker;
  private final ContainerView peer;

  private Separation(ContainerView asker, ContainerView peer) {
    this.asker = asker;
    this.peer = peer;
  }

  /** Returns nothing if no container has the name, or if one that the asker can see may have it. */
  public static Optional<Separation> of(
      ContainerView asker, DomainName name, List<ContainerView> all) {
    List<ContainerView> peers = all.stream().filter(peer -> peer.isCalled(name)).toList();
    boolean apart =
        !peers.isEmpty()
            && !asker.joinsAnother()
            && !asker.hasHostsEntry(name)
            && peers.stream()
                .allMatch(peer -> peer.isComparableTo(asker) && !peer.answersTo(name, asker));
    return apart ? Optional.of(new Separation(asker, peers.get(0))) : Optional.empty();
  }

  /** Returns what is wrong, as a clause that can follow "but". */
  public String cause() {
    if (peer.networks().isEmpty()) {
      return "%s is %s, where it has no name".formatted(peer, whereIs(peer));
    }
    if (asker.networks().stream().anyMatch(own -> peer.isOn(own))) {
      return peer + " has that alias on another network only";
    }
    return "%s is %s, and %s is %s".formatted(asker, whereIs(asker), peer, whereIs(peer));
  }

  public List<Evidence> evidence() {
    return List.of(
        new Evidence(asker.networkLine(), asker + " is " + whereIs(asker)),
        new Evidence(peer.networkLine(), peer + " is " + whereIs(peer)));
  }

  /** Returns the network that the asker would have to join, unless the other one is at fault. */
  public Optional<Word> networkToJoin() {
    return peer.networks().stream().filter(network -> !asker.isOn(network)).findFirst();
  }

  private static String whereIs(ContainerView container) {
    if (!container.networks().isEmpty()) {
      return "on " + Prose.list(container.networks());
    }
    if (container.joinsAnother()) {
      return "inside another container's network";
    }
    return switch (container.networkMode().map(Word::text).orElse("")) {
      case "host" -> "on the host's network";
      case "none" -> "on no network";
      default -> "on the engine's default network";
    };
  }
}
