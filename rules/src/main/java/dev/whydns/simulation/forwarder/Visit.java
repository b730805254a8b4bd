package dev.whydns.simulation.forwarder;

import dev.whydns.forwarder.Forwarder;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.view.step.Withheld;
import java.util.Optional;

/** A query's stay at a forwarder, and the notes that its stages leave on the walk. */
record Visit(ForwarderServer server, Walk walk) {
  Forwarder settings() {
    return server.settings();
  }

  Place place() {
    return server.place();
  }

  void note(String what, Span line, String role) {
    walk.note(place(), server.name() + " " + what, new Evidence(line, role));
  }

  void withhold(
      Withheld.Cause cause,
      DomainName name,
      Optional<IpAddress> address,
      String what,
      Evidence... why) {
    walk.note(
        place(), new Withheld(server, cause, name, address, true, server.name() + " " + what), why);
  }

  /** Notes what would keep back an answer that the model does not know. */
  void mayWithhold(Withheld.Cause cause, DomainName name, String what, Evidence why) {
    walk.note(
        place(),
        new Withheld(server, cause, name, Optional.empty(), false, server.name() + " " + what),
        why);
  }

  Reply undecided(String reason, Optional<Need> need, Span line) {
    Evidence setting = new Evidence(line, "this may bear on the lookup");
    return need.isPresent()
        ? walk.undecided(place(), reason, need.get(), setting)
        : walk.undecided(place(), reason, setting);
  }
}
