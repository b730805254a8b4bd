package dev.whydns.symptom;

import dev.whydns.net.DomainName;
import java.util.List;
import java.util.Optional;

/** A DNS server's own account of why it fails, from its log or from an extended DNS error. */
public interface ServerComplaint extends Symptom {
  /** Returns what the server says, as a plain sentence. */
  String meaning();

  String remedy();

  /** Returns the zone of the names that it is about; empty if it is about all. */
  Optional<DomainName> zone();

  /** Tells whether a lookup failed as one does for this reason. */
  boolean accountsFor(SeenLookup lookup);

  /** Healthy servers turn strangers and forgeries away too, so only a rule can tell. */
  @Override
  default boolean isFailure() {
    return false;
  }

  @Override
  default Object subject() {
    return List.of(ServerComplaint.class, meaning());
  }

  @Override
  default String describe() {
    return "the server says so";
  }
}
