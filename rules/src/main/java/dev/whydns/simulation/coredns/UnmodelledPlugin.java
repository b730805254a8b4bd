package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.text.Prose;
import dev.whydns.view.SampleNames;
import dev.whydns.view.coredns.PluginInterest;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A plugin whose replies cannot be predicted. The names that it could claim are undecided. */
record UnmodelledPlugin(Directive line, Zones zones) implements Plugin {
  /** How many of a plugin's first arguments are zones. Any other may claim its whole block. */
  private static final Map<String, Integer> ZONE_ARGUMENTS =
      Map.ofEntries(
          Map.entry("auto", Integer.MAX_VALUE),
          Map.entry("etcd", Integer.MAX_VALUE),
          Map.entry("federation", Integer.MAX_VALUE),
          Map.entry("k8s_external", Integer.MAX_VALUE),
          Map.entry("k8s_gateway", Integer.MAX_VALUE),
          Map.entry("lighthouse", Integer.MAX_VALUE),
          Map.entry("multicluster", Integer.MAX_VALUE),
          Map.entry("nomad", Integer.MAX_VALUE),
          Map.entry("records", Integer.MAX_VALUE),
          Map.entry("secondary", Integer.MAX_VALUE),
          Map.entry("tsig", Integer.MAX_VALUE),
          Map.entry("unbound", Integer.MAX_VALUE),
          Map.entry("fanout", 1),
          Map.entry("grpc", 1),
          Map.entry("mdns", 1));

  static Plugin of(Directive line, Setting setting) {
    int count = ZONE_ARGUMENTS.getOrDefault(line.name().text(), 0);
    return new UnmodelledPlugin(
        line, setting.zones(line.arguments().stream().limit(count).toList()));
  }

  @Override
  public Reply serve(Question question, PluginCall call) {
    return zones.hold(question.name())
        ? call.undecided(
            line,
            "plugin "
                + Prose.quote(line.name())
                + " is not modelled, and may take "
                + question.name().absolute())
        : call.outside(line, zones, question);
  }

  @Override
  public Optional<PluginInterest> interest(Question question) {
    return zones.match(question.name()).map(zone -> new Interest(line, zone, false));
  }

  @Override
  public Stream<DomainName> samples() {
    return zones.names().stream().map(SampleNames::under);
  }
}
