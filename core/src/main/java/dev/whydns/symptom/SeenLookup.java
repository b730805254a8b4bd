package dev.whydns.symptom;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Place;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import java.util.List;
import java.util.Optional;

/** A lookup that the input shows, and how it ended. */
public interface SeenLookup extends Symptom {
  /** The program of a lookup that Java makes for the machine's own name. */
  String GET_LOCAL_HOST = "Java's getLocalHost";

  /** It asks the servers of the resolver directive, and knows no search list and no hosts file. */
  String NGINX_RESOLVER = "nginx's resolver";

  /** At start-up, nginx asks the C library for the address of that server. */
  String NGINX_DIRECTIVE = "nginx, for its resolver directive,";

  /** The API server or a metrics collector, which asks for a node by its name. */
  String KUBELET_CLIENT = "a client of the kubelet";

  /** The runtime of a node, which pulls images with the node's resolver. */
  String IMAGE_PULL = "the node's image pull";

  /** How a lookup ended, as far as the program tells. */
  enum Result {
    ANSWERED("resolves"),
    NXDOMAIN("is told that there is no"),
    NO_DATA("gets an empty answer for"),
    SERVFAIL("gets SERVFAIL for"),
    REFUSED("is refused an answer for"),
    TIMED_OUT("times out on"),
    PORT_CLOSED("finds no server to ask for"),
    /** The network is unreachable, or the machine's own firewall forbids the query. */
    UNSENT("cannot send its query for"),
    /** libc's EAI_NONAME: "Name or service not known". */
    NOT_FOUND("does not find"),
    /** libc's EAI_AGAIN: "Temporary failure in name resolution". */
    TRY_AGAIN("gets a temporary failure for"),
    /** The program does not say why, as with curl's "Could not resolve host". */
    FAILED("cannot resolve");

    private final String verb;

    Result(String verb) {
      this.verb = verb;
    }

    /** Returns a phrase such as "ping does not find db". */
    public String tell(String program, String name) {
      return program + " " + verb + " " + name;
    }

    /**
     * Tells whether a server must have replied.
     *
     * @param serverNamed whether the message names the server, as Go does with one that replied
     */
    public boolean provesReply(boolean serverNamed) {
      return switch (this) {
        case ANSWERED, NXDOMAIN, NO_DATA, SERVFAIL, REFUSED -> true;
        case NOT_FOUND, TRY_AGAIN -> serverNamed;
        case TIMED_OUT, PORT_CLOSED, UNSENT, FAILED -> false;
      };
    }
  }

  /** Returns the name as it was typed. */
  String name();

  /** Returns what asked, as the user knows it: "ping", "dig", "a Go program". */
  String program();

  /** Returns the resolver behind that program; empty for the C library of the place. */
  Optional<Client> client();

  /** Returns the one type that was asked for, if there was only one. */
  Optional<RecordType> type();

  /** Returns the server that was asked, if the command or its output names it. */
  Optional<Endpoint> server();

  /** Tells whether the command named the server, so that resolv.conf played no part. */
  boolean serverChosen();

  boolean tcp();

  boolean root();

  Result result();

  List<IpAddress> addresses();

  /** Returns the name under which the answer came, where the output shows it. */
  Optional<DomainName> answerName();

  default DomainName domainName() {
    return DomainName.of(name());
  }

  /** Returns the name that was typed, with the search domain under which it was found. */
  default DomainName answeredAs() {
    return answerName()
        .filter(full -> full.absolute().startsWith(domainName().absolute()))
        .orElse(domainName());
  }

  /** Tells whether this asks for the address of a name. */
  default boolean asksForAddress() {
    return IpAddress.parse(name()).isEmpty() && type().map(RecordType::isAddress).orElse(true);
  }

  /** Tells whether the result is a server's own reply, and not the sum of several sources. */
  default boolean isDirect() {
    return client()
        .filter(asker -> asker.equals(Client.DIG) || asker.equals(Client.NSLOOKUP))
        .isPresent();
  }

  /** Returns this as if its command had named the server that replied. */
  SeenLookup aimedAt(Endpoint replier);

  /** Tells whether its ending proves that a server replied. */
  default boolean gotReply() {
    return result().provesReply(server().isPresent());
  }

  /** Tells whether a server is known to have said that there is no such name or record. */
  default boolean wasDenied() {
    return gotReply()
        && (result() == Result.NXDOMAIN
            || result() == Result.NO_DATA
            || result() == Result.NOT_FOUND);
  }

  /** Tells whether it ended as a lookup does whose queries are all lost. */
  default boolean mayHaveGotNoReply() {
    return result() == Result.TIMED_OUT
        || result() == Result.PORT_CLOSED
        || result() == Result.TRY_AGAIN
        || result() == Result.FAILED
        || result() == Result.UNSENT;
  }

  /** Returns the same lookup, for the model to follow. */
  default Lookup asLookup(Place place) {
    Lookup lookup = Lookup.of(name()).from(place);
    lookup = client().map(lookup::by).orElse(lookup);
    lookup = type().map(lookup::ofType).orElse(lookup);
    lookup = server().filter(named -> serverChosen()).map(lookup::at).orElse(lookup);
    lookup = tcp() ? lookup.overTcp() : lookup;
    return root() ? lookup.asRoot() : lookup;
  }

  @Override
  default boolean isFailure() {
    return result() != Result.ANSWERED;
  }

  @Override
  default Object subject() {
    return List.of(
        SeenLookup.class,
        name(),
        program(),
        type(),
        server().filter(named -> serverChosen()),
        tcp(),
        root());
  }

  @Override
  default String describe() {
    boolean listed = !addresses().isEmpty() && IpAddress.parse(name()).isEmpty();
    return result().tell(program(), name()) + (listed ? " to " + Prose.list(addresses()) : "");
  }
}
