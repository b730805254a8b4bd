package dev.whydns.kernel;

import dev.whydns.net.IpAddress;
import dev.whydns.source.Span;
import dev.whydns.symptom.Symptom;
import java.util.List;
import java.util.Optional;

/**
 * The DNS packets over UDP that {@code tcpdump} saw between one client and one server.
 *
 * @param queries the first query on each device
 * @param replies the first reply on each device
 * @param unanswered whether the client asked again, and the capture would have shown a reply
 * @param badChecksum the outer header of a tunnelled query, if its checksum is wrong
 */
public record CapturedExchange(
    IpAddress client,
    IpAddress server,
    List<Frame> queries,
    List<Frame> replies,
    boolean unanswered,
    Optional<Span> badChecksum)
    implements Symptom {
  /** One packet, and the device that it was seen on if the capture tells. */
  public record Frame(Optional<String> device, Span span) {}

  public CapturedExchange {
    queries = List.copyOf(queries);
    replies = List.copyOf(replies);
  }

  @Override
  public Span span() {
    return (replies.isEmpty() ? queries : replies).get(0).span();
  }

  /** A capture shows how far packets came. Whether a lookup failed is for the client to say. */
  @Override
  public boolean isFailure() {
    return false;
  }

  @Override
  public Object subject() {
    return List.of(
        CapturedExchange.class,
        client,
        server,
        (queries.isEmpty() ? replies : queries).get(0).device());
  }

  @Override
  public String describe() {
    return replies.isEmpty()
        ? "the query from " + client + " gets this far" + (unanswered ? ", and no reply does" : "")
        : "the reply of " + server + " gets this far";
  }
}
