package dev.whydns.conformance.drills;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.whydns.WhyDns;
import dev.whydns.conformance.Programs;
import dev.whydns.conformance.Sample;
import dev.whydns.simulation.managers.ResolvConfManagers;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.view.resolved.NextResolvConf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Starts the real NetworkManager on generated profiles. What it writes to resolv.conf and hands to
 * systemd-resolved is compared with what the model makes of the profiles alone.
 */
class NetworkManagerConformanceTest {
  private static final String FOLDER = "/etc/NetworkManager/";
  private static final List<String> DOMAINS =
      List.of("a.test", "lab.a.test", "b.test", "~a.test", "~lab.a.test", "~c.test", "~.");
  private static final List<Integer> PRIORITIES =
      List.of(0, 0, 0, 0, 50, 50, 100, 200, -50, -50, -100);

  private final Random random = new Random(Sample.seed());

  @ParameterizedTest(name = "the later Debian''s: {0}")
  @ValueSource(booleans = {false, true})
  void outputIsThePredictedOne(boolean later) throws IOException {
    int trials = Sample.size("networkmanager", 2);

    List<String> disagreements = compare(later, trials, UnaryOperator.identity());

    System.out.printf(
        "NetworkManager%s: %d trials, %d disagreements%n",
        later ? ", later" : "", trials, disagreements.size());
    disagreements.forEach(System.out::println);
    assertThat(disagreements.size()).as("disagreements with seed %d", Sample.seed()).isZero();
  }

  @Test
  void modelThatMissesTheServersIsCaught() throws IOException {
    assertThat(compare(false, 1, files -> files.replace("\ndns=", "\n#dns="))).isNotEmpty();
  }

  private List<String> compare(boolean later, int trials, UnaryOperator<String> shownToModel)
      throws IOException {
    List<String> disagreements = new ArrayList<>();
    // A machine lives for a limited time.
    for (List<Integer> batch : Lists.partition(IntStream.range(0, trials).boxed().toList(), 50)) {
      try (Machine machine = new Machine(new Drill(Drill.FOLDER.resolve("networkmanager.sh")))) {
        String release = "export later=" + (later ? Programs.later().getFileName() : "") + "; ";
        machine.step(release + "build");
        for (int i = 0; i < batch.size(); i++) {
          machine.step("forget");
          for (Map.Entry<String, String> file : generate(later).entrySet()) {
            machine.write(FOLDER + file.getKey(), file.getValue());
          }
          machine.step(
              release
                  + "chmod 600 "
                  + FOLDER
                  + "system-connections/*; systemctl start NetworkManager");
          // It tells systemd-resolved in its own time.
          if (judge(machine, shownToModel, "0").isPresent()) {
            judge(machine, shownToModel, "2").ifPresent(disagreements::add);
          }
        }
      }
    }
    return disagreements;
  }

  private static Optional<String> judge(
      Machine machine, UnaryOperator<String> shownToModel, String pause) throws IOException {
    String files =
        shownToModel.apply(
            machine.step(
                "sleep "
                    + pause
                    + "; show 'systemctl is-active NetworkManager'; for file in /etc/resolv.conf "
                    + FOLDER
                    + "{NetworkManager.conf,conf.d/*,system-connections/*}; do [ ! -f $file ] ||"
                    + " show \"cat $file\"; done"));
    String status = machine.step("show 'resolvectl status'");
    NextResolvConf next = ResolvConfManagers.next(place(files)).orElseThrow();
    List<Object> real =
        List.of(
            sorted(next.presentServers().stream().map(Located::value)), List.of(), links(status));
    List<Object> model =
        List.of(
            sorted(next.servers().stream().map(Located::value)), next.lostDomains(), links(files));
    return real.equals(model)
        ? Optional.empty()
        : Optional.of("%n%sreal:  %s%nmodel: %s".formatted(files, real, model));
  }

  /** The model leaves out the reverse zones that NetworkManager adds for a link's own network. */
  private static List<String> links(String transcript) {
    return sorted(
        ResolvedHost.at(place(transcript)).scopes().stream()
            .filter(scope -> !scope.isGlobal() && !scope.servers().isEmpty())
            .map(
                scope ->
                    List.of(
                        scope.name(),
                        sorted(scope.endpoints().stream()),
                        sorted(
                            scope.domains().stream()
                                .filter(it -> !it.toString().endsWith(".arpa"))),
                        scope.notDefaultBecause().isEmpty() ? "default" : "restricted")));
  }

  private static List<String> sorted(Stream<?> values) {
    return values.map(Object::toString).distinct().sorted().toList();
  }

  private static Place place(String transcript) {
    return WhyDns.read(Source.of("machine", transcript)).places().get(0);
  }

  private Map<String, String> generate(boolean later) {
    Map<String, String> files = new TreeMap<>();
    int links = 1 + random.nextInt(3);
    for (int link = 0; link < links; link++) {
      files.put("system-connections/eth" + link + ".nmconnection", profile(link, later));
    }
    if (random.nextInt(6) == 0) {
      files.put("conf.d/global.conf", "[global-dns]\nsearches=g.test,h.test\n");
    }
    return files;
  }

  private String profile(int link, boolean later) {
    String net = "192.168.1" + link;
    String gateway =
        pick(
            List.of(
                "",
                "",
                "," + net + ".1",
                "\ngateway=" + net + ".1",
                "\nroute1=0.0.0.0/0," + net + ".1"));
    String scheme = later && random.nextInt(4) == 0 ? "dns+udp://" : "";
    String servers =
        IntStream.rangeClosed(1, link == 0 ? 1 + random.nextInt(2) : random.nextInt(3))
            .mapToObj(host -> scheme + net + "." + host + ";")
            .collect(joining());
    // No domain stands twice in a profile.
    String domains =
        Stream.generate(() -> pick(DOMAINS))
            .limit(random.nextInt(3))
            .collect(
                toMap(
                    it -> it.replace("~", ""),
                    it -> it + ";",
                    (first, second) -> first,
                    TreeMap::new))
            .values()
            .stream()
            .collect(joining());
    // Whether a profile with nothing else to say shuts out the rest depends on which comes up
    // first.
    int priority = servers.isEmpty() && domains.isEmpty() ? 0 : pick(PRIORITIES);
    return """
    [connection]
    id=eth%1$d
    type=ethernet
    interface-name=eth%1$d
    autoconnect=%2$b
    [ipv6]
    method=disabled
    [ipv4]
    method=manual
    address1=%3$s.20/24%4$s
    never-default=%5$b
    dns=%6$s
    dns-search=%7$s
    dns-priority=%8$d
    """
        .formatted(
            link,
            link == 0 || random.nextInt(8) > 0,
            net,
            gateway,
            random.nextInt(8) == 0,
            servers,
            domains,
            priority);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
