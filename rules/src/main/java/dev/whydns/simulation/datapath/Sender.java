package dev.whydns.simulation.datapath;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import java.util.Optional;

/**
 * Who sends a query, as one node's kernel sees it.
 *
 * @param name what a message calls it
 * @param addresses a range that holds its address; empty if the kernel picks it, or nothing is
 *     known
 * @param doubt what would show that its queries do take this way, if that is only supposed
 */
public record Sender(String name, Role role, Optional<Cidr> addresses, Optional<Need> doubt) {
  /** Where a sender stands. */
  public enum Role {
    /** A program in the node's own network namespace. */
    MACHINE,
    POD,
    CONTAINER,
    /** Another machine, or a pod on one. */
    OUTSIDER
  }

  public static Sender machine(Place node) {
    return new Sender(node.toString(), Role.MACHINE, Optional.empty(), Optional.empty());
  }

  public static Sender of(String name, Role role, Optional<Cidr> addresses) {
    return new Sender(name, role, addresses, Optional.empty());
  }

  public static Cidr only(IpAddress address) {
    return new Cidr(address, address.bitLength());
  }

  public Sender unlessShownBy(Need need) {
    return new Sender(name, role, addresses, doubt.or(() -> Optional.of(need)));
  }

  /** Tells whether it is a pod or container with a network of its own on this node. */
  public boolean isGuest() {
    return role == Role.POD || role == Role.CONTAINER;
  }

  @Override
  public String toString() {
    return name;
  }
}
