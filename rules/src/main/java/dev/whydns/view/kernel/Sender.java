package dev.whydns.view.kernel;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who sends a query, as one kernel sees it. Immutable. */
public final class Sender {
  private enum Role {
    MACHINE,
    POD,
    CONTAINER,
    OUTSIDER
  }

  private final String name;
  private final Role role;
  private final Optional<Cidr> addresses;
  private final Optional<Need> doubt;

  private Sender(String name, Role role, Optional<Cidr> addresses, Optional<Need> doubt) {
    this.name = name;
    this.role = role;
    this.addresses = addresses;
    this.doubt = doubt;
  }

  /** Returns a program in the kernel's own network namespace. */
  public static Sender machine(Place place) {
    return new Sender(place.toString(), Role.MACHINE, Optional.empty(), Optional.empty());
  }

  /** Returns a pod on the node. */
  public static Sender pod(String name) {
    return new Sender(name, Role.POD, Optional.empty(), Optional.empty());
  }

  /** Returns a container or a virtual machine on the node. */
  public static Sender container(String name) {
    return new Sender(name, Role.CONTAINER, Optional.empty(), Optional.empty());
  }

  /** Returns another machine, or a pod on one. */
  public static Sender outsider(String name) {
    return new Sender(name, Role.OUTSIDER, Optional.empty(), Optional.empty());
  }

  /** Returns this sender with its address. */
  public Sender at(IpAddress address) {
    return within(Cidr.of(address));
  }

  /** Returns this sender with some address in a range. */
  public Sender within(Cidr range) {
    return new Sender(name, role, Optional.of(range), doubt);
  }

  /** Returns this sender as one whose queries are only supposed to take this way. */
  public Sender unlessShownBy(Need need) {
    return new Sender(name, role, addresses, doubt.or(() -> Optional.of(need)));
  }

  /** Returns a range that holds its address; empty if the kernel picks it, or it is unknown. */
  public Optional<Cidr> addresses() {
    return addresses;
  }

  /** Returns what would show that its queries do take this way, if that is only supposed. */
  public Optional<Need> doubt() {
    return doubt;
  }

  public boolean isMachine() {
    return role == Role.MACHINE;
  }

  public boolean isPod() {
    return role == Role.POD;
  }

  /** Tells whether it has a network of its own on the node. */
  public boolean isGuest() {
    return role == Role.POD || role == Role.CONTAINER;
  }

  public boolean isOutsider() {
    return role == Role.OUTSIDER;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Sender that
        && name.equals(that.name)
        && role == that.role
        && addresses.equals(that.addresses)
        && doubt.equals(that.doubt);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, role, addresses, doubt);
  }

  @Override
  public String toString() {
    return name;
  }
}
