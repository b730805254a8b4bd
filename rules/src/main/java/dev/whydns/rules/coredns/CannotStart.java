package dev.whydns.rules.coredns;

import static java.util.Objects.requireNonNull;

import dev.whydns.cluster.PodFailure;
import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.log.LogEntry.Obstacle;
import dev.whydns.coredns.log.LogEntry.StartFailure;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.rules.topic.Topic;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A port, a file, the Corefile's syntax or its pod's container stops CoreDNS. */
public final class CannotStart extends Diagnosis {
  static final Rule RULE =
      ServerTopics.COREDNS
          .or(ClusterTopics.DNS_PODS)
          .or(Topic.of(PodFailure.CoreDnsRefused.class))
          .rule("coredns-cannot-start", CannotStart::find);

  private record Advice(String reason, List<Fix> fixes) {
    Advice(String reason, String fix) {
      this(reason, List.of(Fix.of(fix)));
    }
  }

  private static final List<Fix> FOR_LOW_PORT =
      List.of(
          Fix.of(
              "give the process NET_BIND_SERVICE; the images from 1.11 on do not run as root, and"
                  + " need it in the container's capabilities"),
          Fix.of(
              "set the sysctl net.ipv4.ip_unprivileged_port_start to 53 in its network namespace"),
          Fix.of("listen on a port above 1023")
              .costing("its service or its clients must name that port"));

  /** The other obstacles have rules of their own. */
  private static final Map<Obstacle, Advice> ADVICE =
      Map.of(
          Obstacle.PORT_DENIED,
          new Advice("it may not listen on its port", FOR_LOW_PORT),
          Obstacle.FOREIGN_ADDRESS,
          new Advice(
              "it binds an address that the machine does not have",
              "name one of the machine's addresses in bind, or start CoreDNS once the interface is"
                  + " up"),
          Obstacle.NO_COREFILE,
          new Advice(
              "it cannot read its Corefile",
              "point -conf at the file; in a pod, check that the volume mounts the ConfigMap's key"
                  + " under that name"),
          Obstacle.UNREADABLE_FILE,
          new Advice(
              "a plugin cannot open a file",
              "correct the path, which is relative to the working folder or to root, and let"
                  + " CoreDNS's user read the file"),
          Obstacle.SYNTAX,
          new Advice(
              "it cannot parse its Corefile",
              "correct the line that the log names, and check the braces above it"));

  private CannotStart(Draft draft) {
    super(draft);
  }

  private static Collection<CannotStart> find(Context context) {
    Map<Obstacle, CannotStart> found = new LinkedHashMap<>();
    for (LogLine<StartFailure> line : LogLine.all(context.view(), StartFailure.class)) {
      Optional<Obstacle> obstacle = line.entry().obstacle().filter(ADVICE::containsKey);
      if (obstacle.isPresent() && !isMended(line)) {
        found.computeIfAbsent(obstacle.get(), kind -> describe(line, kind));
      }
    }
    return Stream.concat(
            found.values().stream(),
            StuckPods.describeAll(context.view()).stream().map(CannotStart::new))
        .toList();
  }

  /** A whole Corefile that parses is not the one that was refused. */
  private static boolean isMended(LogLine<StartFailure> line) {
    if (!line.entry().isDueTo(Obstacle.SYNTAX) || line.writer().isEmpty()) {
      return false;
    }
    Corefile file = line.writer().get().server().corefile();
    return !file.isMalformed() && file.gaps().isEmpty() && file.wantedFiles().isEmpty();
  }

  private static CannotStart describe(LogLine<StartFailure> line, Obstacle obstacle) {
    Advice advice = requireNonNull(ADVICE.get(obstacle));
    Draft draft =
        Diagnosis.error("CoreDNS does not start, because " + advice.reason())
            .at(line.place())
            .about(obstacle)
            .explaining(line.evidence())
            .explaining(line.failedLookups());
    advice.fixes().forEach(draft::fix);
    return new CannotStart(draft);
  }
}
