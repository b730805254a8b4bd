package dev.whydns.simulation.coredns.release;

import java.util.List;
import java.util.Optional;

/** One line of a plugin, with the options that were read from its block. */
record Stanza(SetupWord name, List<SetupWord> arguments, List<Stanza.Option> options) {
  record Option(SetupWord name, List<SetupWord> arguments) {}

  /** Returns the last setting of an option. */
  Optional<Option> option(String option) {
    for (int at = options.size() - 1; at >= 0; at--) {
      if (options.get(at).name().text().equalsIgnoreCase(option)) {
        return Optional.of(options.get(at));
      }
    }
    return Optional.empty();
  }

  boolean has(String option) {
    return option(option).isPresent();
  }

  /** Tells whether no line of the block stands for options that were not supplied. */
  boolean isComplete() {
    return options.stream().noneMatch(option -> option.name().unknown());
  }
}
