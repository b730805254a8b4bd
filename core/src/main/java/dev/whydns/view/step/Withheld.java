package dev.whydns.view.step;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.trace.Decision;
import dev.whydns.view.server.Server;
import java.util.Optional;

/** A server's own settings keep a query from its answer. */
public final class Withheld implements Decision {
  /** Why. Later releases may add causes. */
  public static final class Cause {
    /** The client is not on an access list. */
    public static final Cause CLIENT = new Cause("client");

    /** The query came to an address that the server binds but does not serve. */
    public static final Cause ADDRESS = new Cause("address");

    /** The name is kept local, and has no record there. */
    public static final Cause LOCAL_ZONE = new Cause("local zone");

    /** As {@link #LOCAL_ZONE}, although the name's zone has servers of its own. */
    public static final Cause SHADOWED = new Cause("shadowed");

    /** There is no upstream that the server will ask. */
    public static final Cause NO_UPSTREAM = new Cause("no upstream");

    /** The answer holds an address that the server filters out. */
    public static final Cause FILTER = new Cause("filter");

    /** The answer fails DNSSEC validation. */
    public static final Cause VALIDATION = new Cause("validation");

    private final String name;

    private Cause(String name) {
      this.name = name;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private final Server server;
  private final Cause cause;
  private final DomainName name;
  private final Optional<IpAddress> address;
  private final boolean certain;
  private final String description;

  public Withheld(
      Server server,
      Cause cause,
      DomainName name,
      Optional<IpAddress> address,
      boolean certain,
      String description) {
    this.server = server;
    this.cause = cause;
    this.name = name;
    this.address = address;
    this.certain = certain;
    this.description = description;
  }

  public Server server() {
    return server;
  }

  public Cause cause() {
    return cause;
  }

  /** Returns the name that was asked for. */
  public DomainName name() {
    return name;
  }

  /** Returns the address that the cause is about: the client's, the upstream's, or the answer's. */
  public Optional<IpAddress> address() {
    return address;
  }

  /** Tells whether it does happen. Otherwise that depends on a reply which is not known. */
  public boolean isCertain() {
    return certain;
  }

  @Override
  public String describe() {
    return description;
  }
}
