package dev.whydns.parsers.assembly;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The inputs that describe one environment, and may therefore meet in one snapshot. */
record Part(List<Input> inputs, List<RootReader> machines) {
  Part() {
    this(new ArrayList<>(), new ArrayList<>());
  }

  Stream<Input> manifests() {
    return inputs.stream()
        .filter(input -> input.kind().filter(Grouping.MANIFEST::equals).isPresent());
  }

  void addAll(Part other) {
    inputs.addAll(other.inputs);
    machines.addAll(other.machines);
  }
}
