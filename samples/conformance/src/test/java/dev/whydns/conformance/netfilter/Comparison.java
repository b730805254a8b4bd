package dev.whydns.conformance.netfilter;

import dev.whydns.conformance.Dice;
import dev.whydns.conformance.Sample;
import dev.whydns.netfilter.Backend;
import dev.whydns.netfilter.IpSet;
import dev.whydns.netfilter.Ruleset;
import dev.whydns.netfilter.TableKind;
import dev.whydns.packet.Machine;
import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.PacketTracer;
import dev.whydns.parsers.netfilter.IptablesOutput;
import dev.whydns.parsers.netfilter.IptablesParser;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs in a sandbox: sends generated queries through generated rules, and prints a tally. */
final class Comparison {
  static final String DISAGREEMENT = "DISAGREEMENT";
  private static final int QUERIES_A_RULESET = 10;

  /** Mistakes that a tracer could make, each brought about by misreading the rules or the node. */
  enum Fault {
    GOTO_RETURNS,
    NOTRACK_IGNORED,
    MASQUERADE_IGNORED,
    BRIDGE_ALWAYS_FILTERS;

    PacketTracer tracer(String dump, IptablesOutput output, Machine machine) {
      String misread =
          switch (this) {
            case GOTO_RETURNS -> dump.replace(" -g ", " -j ");
            case NOTRACK_IGNORED -> dump.replaceAll("-j (NOTRACK|CT --notrack)", "-j LOG");
            case MASQUERADE_IGNORED -> dump.replaceAll("-j MASQUERADE.*", "-j ACCEPT");
            case BRIDGE_ALWAYS_FILTERS -> dump;
          };
      return PacketTracer.of(read(misread, output))
          .on(this == BRIDGE_ALWAYS_FILTERS ? machine.withBridgeNetfilter(true) : machine);
    }
  }

  private final Lab lab;
  private final IptablesOutput output;
  private final List<IpSet> sets;
  private final Map<String, Integer> tally = new TreeMap<>();

  private Comparison(Backend backend) throws IOException {
    lab = new Lab(backend);
    output = IptablesOutput.any().backend(backend);
    sets = MatchGenerator.loadSets();
  }

  /** Takes the backend and the number of pairs. */
  public static void main(String[] arguments) throws IOException {
    Backend backend = Backend.valueOf(arguments[0]);
    Comparison comparison = new Comparison(backend);
    Dice dice = new Dice(Sample.seed() * 2 + (backend == Backend.NFT ? 1 : 0));
    for (int left = Integer.parseInt(arguments[1]); left > 0; left -= QUERIES_A_RULESET) {
      comparison.compare(new RulesGenerator(dice), Math.min(left, QUERIES_A_RULESET));
    }
    comparison.tally.forEach((what, count) -> System.out.println(what + ": " + count));
  }

  private void compare(RulesGenerator generator, int queries) throws IOException {
    Node node = generator.node();
    Machine machine = node.machine().withSets(sets);
    String file = lab.load(node, generator.rules());
    List<Problem> problems = IptablesParser.parse(Source.of("file", file)).problems();
    if (!problems.isEmpty()) {
      System.out.println(DISAGREEMENT + ": the kernel took a file with " + problems);
    }
    String dump = lab.dump();
    PacketTracer saved = PacketTracer.of(read(dump, output)).on(machine);
    Map<String, PacketTracer> otherForms =
        Map.of(
            "the rules file",
            PacketTracer.of(read(file, output)).on(machine),
            "-S",
            listed(node, "-S").on(machine),
            "-L -n -v",
            listed(node, "-L", "-n", "-v").on(machine));
    PacketTracer withoutSets = saved.on(node.machine());
    Map<Fault, PacketTracer> broken =
        Stream.of(Fault.values())
            .collect(
                Collectors.toMap(fault -> fault, fault -> fault.tracer(dump, output, machine)));
    for (int at = 0; at < queries; at++) {
      Query query = generator.query();
      Observation real = lab.send(query);
      PacketTrace trace = saved.trace(query.packet());
      List<String> wrong = new ArrayList<>();
      if (!real.isForetoldBy(trace, true)) {
        wrong.add("iptables-save");
      }
      otherForms.forEach(
          (form, tracer) -> {
            PacketTrace other = tracer.trace(query.packet());
            if (!real.isForetoldBy(other, false)) {
              wrong.add(
                  form
                      + " "
                      + other
                      + other.outcomes().stream()
                          .flatMap(outcome -> outcome.doubts().stream())
                          .flatMap(step -> step.span().stream())
                          .map(Span::text)
                          .distinct()
                          .toList());
            }
          });
      if (withoutSets.trace(query.packet()).outcomes().stream().noneMatch(real::endsAs)) {
        wrong.add("a trace without the sets");
      }
      if (!wrong.isEmpty()) {
        System.out.printf(
            "%s with %s%n%s%n%s%n%s%n%s%n",
            DISAGREEMENT, wrong, node, query, real, describe(trace, Map.of(Lab.DUMP, dump)));
      }
      Stream.of(Fault.values())
          .filter(fault -> !real.isForetoldBy(broken.get(fault).trace(query.packet()), true))
          .forEach(fault -> count("caught " + fault));
      Stream.of("pairs", node.family(), query.tcp() ? "TCP" : "UDP").forEach(this::count);
      trace.outcomes().stream()
          .filter(real::endsAs)
          .limit(1)
          .forEach(outcome -> count(outcome.fate()));
      tally.merge("counters", real.counted().size(), Integer::sum);
    }
  }

  private PacketTracer listed(Node node, String... options) {
    return PacketTracer.of(
        Stream.of(TableKind.values())
            .map(table -> read(lab.list(table, options), output.table(table).family(node.family())))
            .toList());
  }

  private static Ruleset read(String text, IptablesOutput output) {
    return IptablesParser.parse(Source.of(Lab.DUMP, text), output).value();
  }

  private void count(Object what) {
    tally.merge(what.toString(), 1, Integer::sum);
  }

  static String describe(PacketTrace trace, Map<String, String> listings) {
    StringBuilder text = new StringBuilder();
    for (Outcome outcome : trace.outcomes()) {
      text.append("traced " + outcome + "\n");
      outcome.steps().forEach(step -> text.append("  " + step + "\n"));
    }
    listings.forEach(
        (name, listing) -> {
          List<String> lines = listing.lines().toList();
          IntStream.range(0, lines.size())
              .forEach(at -> text.append(name + ":" + (at + 1) + " " + lines.get(at) + "\n"));
        });
    return text.toString();
  }
}
