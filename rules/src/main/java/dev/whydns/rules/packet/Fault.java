package dev.whydns.rules.packet;

import static java.util.stream.Collectors.groupingBy;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.simulation.datapath.Transit;
import dev.whydns.simulation.datapath.Way;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The flows that end in one way on one node, for one cause. The best witness comes first. */
record Fault(List<Witness> witnesses) {
  private static final Set<Assumption> BESIDE_THE_POINT =
      Set.of(Assumption.PLAIN_HOSTS_FILE, Assumption.PLAIN_NSSWITCH);

  /** A flow, and the failing way that it takes. */
  record Witness(Flow flow, Way way, Optional<Need> doubt) {
    List<Assumption> assumptions() {
      return Stream.concat(
              flow.transit().assumptions().stream(),
              flow.traces().stream().limit(1).flatMap(trace -> trace.assumptions().stream()))
          .filter(assumption -> assumption.isGuess() && !BESIDE_THE_POINT.contains(assumption))
          .distinct()
          .toList();
    }
  }

  /** Finds the faults of one ending. A doubtful one needs a symptom, and a success refutes any. */
  static Stream<Fault> find(List<Flow> flows, Way.Ending ending) {
    return group(
        flows.stream()
            .flatMap(
                flow ->
                    flow.transit()
                        .ways(ending)
                        .filter(way -> flow.transit().surely(other -> other.ending() == ending))
                        .limit(1)
                        .map(way -> new Witness(flow, way, way.doubt()))));
  }

  static Stream<Fault> group(Stream<Witness> witnesses) {
    return witnesses
        .filter(witness -> witness.doubt.isEmpty() || !witness.flow.symptoms().isEmpty())
        .filter(
            witness ->
                !witness.flow.seenToWork() || witness.flow.transit().surely(way -> !way.fails()))
        .sorted(
            Comparator.comparing((Witness witness) -> witness.doubt.isPresent())
                .thenComparing(witness -> witness.flow.symptoms().isEmpty())
                .thenComparing(witness -> witness.assumptions().size())
                .thenComparing(witness -> witness.flow.transit().tcp())
                .thenComparing(witness -> witness.flow.traces().isEmpty()))
        .collect(
            groupingBy(
                witness ->
                    List.of(
                        witness.flow.transit().node(),
                        witness.way.cause().stream().limit(1).map(Evidence::span).toList()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(Fault::new);
  }

  Flow flow() {
    return witnesses.get(0).flow;
  }

  Way way() {
    return witnesses.get(0).way;
  }

  Transit transit() {
    return flow().transit();
  }

  Place node() {
    return transit().node();
  }

  /** Returns the least share of the first flow's queries that end so. */
  double share() {
    return transit().share(way -> way.ending() == way().ending()).least();
  }

  /** Returns "queries from a to b", after their share if only some fail. */
  String queries() {
    long percent = Math.round(share() * 100);
    return (percent == 0 || percent == 100 ? "" : percent + "% of ") + flow().describe();
  }

  boolean isFatal() {
    return witnesses.stream()
        .anyMatch(
            witness ->
                !witness.flow.symptoms().isEmpty()
                    || (witness.flow.isFatal() && witness.flow.transit().stops()));
  }

  Diagnosis.Draft draft(String message) {
    return draft(isFatal() ? Severity.ERROR : Severity.WARNING, message);
  }

  Diagnosis.Draft draft(Severity severity, String message) {
    Witness best = witnesses.get(0);
    Diagnosis.Draft draft =
        Diagnosis.draft(severity, message)
            .at(node())
            .citing(way().cause())
            .citing(way().diversion().stream().toList())
            .citing(flow().why().stream().limit(1).toList())
            .assuming(best.assumptions());
    best.doubt.ifPresent(draft::toBeConfirmedBy);
    for (Witness witness : witnesses) {
      draft.explaining(witness.flow.symptoms());
      witness.flow.traces().forEach(draft::breaking);
    }
    return draft;
  }
}
