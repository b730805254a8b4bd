package dev.whydns.symptom;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import java.util.List;
import java.util.Optional;

/**
 * A lookup that the input shows, and how it ended.
 *
 * @param name the name as it was typed
 * @param program what asked, as the user knows it: "ping", "dig", "a Go program"
 * @param client the resolver behind that program; empty for the C library of the place
 * @param type the one type that was asked for, if there was only one
 * @param server the server that was asked, if the command or its output names it
 * @param serverChosen whether the command named the server, so that resolv.conf played no part
 * @param answerName the name under which the answer came, where the output shows it
 */
public record SeenLookup(
    String name,
    String program,
    Optional<Client> client,
    Optional<RecordType> type,
    Optional<Endpoint> server,
    boolean serverChosen,
    boolean tcp,
    boolean root,
    Result result,
    List<IpAddress> addresses,
    Optional<DomainName> answerName,
    Span span)
    implements Symptom {
  /** The program of a lookup that Java makes for the machine's own name. */
  public static final String GET_LOCAL_HOST = "Java's getLocalHost";

  /** How a lookup ended, as far as the program tells. */
  public enum Result {
    ANSWERED("resolves"),
    NXDOMAIN("is told that there is no"),
    NO_DATA("gets an empty answer for"),
    SERVFAIL("gets SERVFAIL for"),
    REFUSED("is refused an answer for"),
    TIMED_OUT("times out on"),
    PORT_CLOSED("finds no server to ask for"),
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
  }

  public SeenLookup {
    addresses = List.copyOf(addresses);
  }

  public DomainName domainName() {
    return DomainName.of(name);
  }

  /** Returns the name that was typed, with the search domain under which it was found. */
  public DomainName answeredAs() {
    return answerName
        .filter(full -> full.absolute().startsWith(domainName().absolute()))
        .orElse(domainName());
  }

  /** Tells whether this asks for the address of a name. */
  public boolean asksForAddress() {
    return IpAddress.parse(name).isEmpty() && type.map(RecordType::isAddress).orElse(true);
  }

  /** Tells whether the result is a server's own reply, and not the sum of several sources. */
  public boolean isDirect() {
    return client
        .filter(asker -> asker.equals(Client.DIG) || asker.equals(Client.NSLOOKUP))
        .isPresent();
  }

  /** Returns this as if its command had named the server that replied. */
  public SeenLookup aimedAt(Endpoint replier) {
    return new SeenLookup(
        name,
        program,
        client,
        type,
        Optional.of(replier),
        true,
        tcp,
        root,
        result,
        addresses,
        answerName,
        span);
  }

  /** Tells whether it ended as a lookup does whose queries are all lost. */
  public boolean mayHaveGotNoReply() {
    return result == Result.TIMED_OUT
        || result == Result.PORT_CLOSED
        || result == Result.TRY_AGAIN
        || result == Result.FAILED;
  }

  /** Returns the same lookup, for the model to follow. */
  public Lookup asLookup(Place place) {
    Lookup lookup = Lookup.of(name).from(place);
    lookup = client.map(lookup::by).orElse(lookup);
    lookup = type.map(lookup::ofType).orElse(lookup);
    lookup = server.filter(named -> serverChosen).map(lookup::at).orElse(lookup);
    lookup = tcp ? lookup.overTcp() : lookup;
    return root ? lookup.asRoot() : lookup;
  }

  @Override
  public boolean isFailure() {
    return result != Result.ANSWERED;
  }

  @Override
  public Object subject() {
    return List.of(
        SeenLookup.class, name, program, type, server.filter(named -> serverChosen), tcp, root);
  }

  @Override
  public String describe() {
    return program
        + " "
        + result.verb
        + " "
        + name
        + (addresses.isEmpty() || IpAddress.parse(name).isPresent()
            ? ""
            : " to " + Prose.list(addresses));
  }
}
