package dev.whydns.forwarder;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/**
 * One dnsmasq, unbound or BIND, by the effect of its settings. The parts are in the order in which
 * a query meets them.
 *
 * @param span its process, or its first setting
 * @param configured whether anyone changed the settings that its package comes with
 * @param unseen what it reads that was not supplied, or not whole
 * @param dotlessKept the setting by which addresses of names without a dot are not asked for
 * @param upstreams the addresses that it is willing to send queries to
 */
public record Forwarder(
    Software software,
    Fact<Boolean> running,
    Span span,
    boolean configured,
    List<Need> unseen,
    List<Unmodelled> unmodelled,
    List<Socket> sockets,
    List<Gate> gates,
    HeldNames held,
    List<LocalZone> localZones,
    Optional<Span> dotlessKept,
    List<ForwardZone> forwardZones,
    AddressList upstreams,
    List<AnswerFilter> filters,
    Optional<Validation> validation)
    implements Observation {
  /**
   * A wish to listen.
   *
   * @param address the one that it binds; empty for each address of an interface that it serves
   * @param served the addresses on which it answers. A wildcard gets queries for others too.
   */
  public record Socket(Optional<IpAddress> address, int port, AddressList served) {
    public static Socket at(IpAddress address, int port, Span setting) {
      return new Socket(Optional.of(address), port, AddressList.of(UsualAddresses.ALL, setting));
    }
  }

  /**
   * A list that a client must be on.
   *
   * @param silent whether other clients get no reply, instead of REFUSED
   */
  public record Gate(AddressList clients, Guards guards, boolean silent) {}

  /** The names for which a list counts. */
  public enum Guards {
    ALL_NAMES,
    OWN_NAMES,
    OTHER_NAMES
  }

  /** DNSSEC validation from the root, of all names but some. */
  public record Validation(List<NameGroup> exempt, Span span) {}

  public Forwarder {
    unseen = List.copyOf(unseen);
    unmodelled = List.copyOf(unmodelled);
    sockets = List.copyOf(sockets);
    gates = List.copyOf(gates);
    localZones = List.copyOf(localZones);
    forwardZones = List.copyOf(forwardZones);
    filters = List.copyOf(filters);
  }

  @Override
  public Object subject() {
    return List.of(Forwarder.class, span);
  }
}
