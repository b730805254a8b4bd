package dev.whydns.conformance.drills;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.whydns.WhyDns;
import dev.whydns.conformance.Dice;
import dev.whydns.conformance.Sample;
import dev.whydns.loader.CollectScript;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares lookups in a real cluster with the model, which is shown that cluster in three ways. */
class ClusterConformanceTest {
  private static final int LOOKUPS_A_ROUND = 40;
  private static final Drill CLUSTER = new Drill(Drill.FOLDER.resolve("generated-cluster.sh"));
  private static final Source UPSTREAM =
      Source.of("upstream.zone", "www.example.com. 60 IN A 192.0.2.80\n");

  /** Mistakes that a model could make, each brought about by misreading the objects. */
  enum Misreading {
    EVERY_ENDPOINT_READY("ready: false", "ready: true"),
    TRAFFIC_POLICY_IGNORED("internalTrafficPolicy: Local", "internalTrafficPolicy: Cluster");

    private final String text;
    private final String misread;

    Misreading(String text, String misread) {
      this.text = text;
      this.misread = misread;
    }
  }

  private static final Multiset<String> TALLY = TreeMultiset.create();
  private static final List<String> DISAGREEMENTS = new ArrayList<>();

  @BeforeAll
  static void lookUpGeneratedNames() throws IOException {
    Dice dice = new Dice(Sample.seed());
    int rounds = Math.max(2, Sample.size("cluster", 320) / LOOKUPS_A_ROUND);
    try (Machine machine = new Machine(CLUSTER, rounds)) {
      machine.step("build");
      machine.write("/srv/collect.sh", CollectScript.lookingUp(List.of()));
      for (int round = 0; round < rounds; round++) {
        if (round == rounds / 2) {
          machine.step("switch_to nftables");
        }
        compare(machine, new ClusterGenerator(dice, round), "round-" + round);
      }
    }
    System.out.println(TALLY);
  }

  private static void compare(Machine machine, ClusterGenerator generator, String round)
      throws IOException {
    machine.step(generator.script());
    String objects = machine.step("listed nodes namespaces services pods configmaps");
    String slices = objects + machine.step("listed endpointslices");
    String collected =
        machine.step("sh /srv/collect.sh 2>/dev/null; inside sh /srv/collect.sh 2>/dev/null");
    List<ClusterLookup> lookups =
        Stream.generate(generator::lookup).limit(LOOKUPS_A_ROUND).toList();
    machine.write(
        "/mnt/lookups", lookups.stream().map(it -> it.command() + "\n").collect(joining()));
    List<String> printed = Splitter.on('\f').splitToList(machine.step("all_at_once </mnt/lookups"));
    List<String> real = new ArrayList<>();
    for (ClusterLookup lookup : lookups) {
      String seen = lookup.seenIn(printed.get(real.size()));
      real.add(seen);
      TALLY.add("real " + seen.replaceFirst("\\[.+]", "[...]"));
    }

    for (Map.Entry<String, String> shown :
        Map.of("pods", objects, "slices", slices, "collect", collected).entrySet()) {
      Path kept = CLUSTER.keep(round + "-" + shown.getKey(), shown.getValue());
      List<Optional<String>> foretold = foretell(shown.getValue(), lookups);
      for (int at = 0; at < lookups.size(); at++) {
        Optional<String> model = foretold.get(at);
        boolean agrees = model.equals(Optional.of(real.get(at)));
        TALLY.add(
            shown.getKey() + (agrees ? " agreed" : model.isEmpty() ? " undecided" : " disagreed"));
        if (!agrees) {
          String line =
              "%s: %s: real %s, model %s"
                  .formatted(
                      kept, lookups.get(at).command(), real.get(at), model.orElse("undecided"));
          // Without the endpoints, the model leaves open the names that stand for pods.
          if (model.isPresent() || !shown.getKey().equals("pods")) {
            System.out.println(line);
          }
          model.ifPresent(any -> DISAGREEMENTS.add(line));
        }
      }
    }
    for (Misreading wrong : Misreading.values()) {
      List<Optional<String>> foretold =
          foretell(slices.replace(wrong.text, wrong.misread), lookups);
      for (int at = 0; at < lookups.size(); at++) {
        if (!foretold.get(at).orElse(real.get(at)).equals(real.get(at))) {
          TALLY.add("caught " + wrong);
        }
      }
    }
  }

  private static List<Optional<String>> foretell(String transcript, List<ClusterLookup> lookups) {
    Snapshot snapshot =
        WhyDns.snapshot()
            .add(Source.of("cluster.txt", transcript))
            .zone("10.0.0.53", UPSTREAM)
            .build();
    return lookups.stream()
        .map(each -> each.foretoldBy(WhyDns.explain(snapshot, each.lookup())))
        .toList();
  }

  @Test
  void repliesAndRecordsAgree() {
    assertThat(DISAGREEMENTS).isEmpty();
  }

  @Test
  void endpointSlicesDecideEveryLookup() {
    assertThat(TALLY).contains("slices agreed").doesNotContain("slices undecided");
  }

  @ParameterizedTest
  @EnumSource
  void brokenModelIsCaught(Misreading wrong) {
    assertThat(TALLY).contains("caught " + wrong);
  }
}
