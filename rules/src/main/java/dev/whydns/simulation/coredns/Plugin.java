package dev.whydns.simulation.coredns;

import dev.whydns.net.DomainName;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.view.coredns.PluginInterest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A link in a server block's chain. */
interface Plugin {
  /** Replies, or hands the question to {@link PluginCall#next}. */
  Reply serve(Question question, PluginCall call);

  /** Tells whether this plugin would take a question, without following it. */
  default Optional<PluginInterest> interest(Question question) {
    return Optional.empty();
  }

  /** Returns names that exercise this plugin's settings. */
  default Stream<DomainName> samples() {
    return Stream.empty();
  }

  /** Returns the zones for which this plugin has data of its own. */
  default List<DomainName> ownZones() {
    return List.of();
  }
}
