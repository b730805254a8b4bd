package dev.whydns.conformance.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.whydns.WhyDns;
import dev.whydns.conformance.Sample;
import dev.whydns.loader.CollectScript;
import dev.whydns.machine.AssembledSnapshot;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.ScriptedUpstream;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.zone.DnsRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Starts containers on a real Docker, and compares what 127.0.0.11 replies with the model. */
class EmbeddedDnsConformanceTest {
  private static final List<String> NETWORKS = List.of("back", "edge", "front");
  private static final List<String> CONTAINERS = List.of("api", "cache", "db", "web");
  private static final List<String> ALIASES =
      List.of("pool", "sql", "shop.corp.example", "db.corp.example");
  private static final int QUESTIONS_EACH = 20;

  /** The router's own server, one with another zone, and an address whose port is closed. */
  private static final List<String> SERVERS = List.of("10.0.0.53", "10.0.0.54", "10.0.0.55");

  private static final String WORLD =
      """
      start_docker
      for last in 54 55; do outside ip addr add 10.0.0.$last/32 dev lo; done
      outside dnsmasq -C /dev/null -R -h -z -a 10.0.0.54 --local=/#/ --host-record=db.corp.example,10.30.0.15 \\
        -u root -g root --pid-file=
      for network in back edge front; do docker network create $network; done
      """;

  /**
   * Prints a line for each pair of a name and a type: the status, then the records' values. All are
   * asked at once, as Docker 20.10 stays silent where later releases reply SERVFAIL.
   */
  private static final String ASK =
      """
      while [ $# -gt 0 ]; do
        dig +tries=1 +time=10 +noall +comments +answer -q "$1" -t "$2" >/reply.$((1000 - $#)) &
        shift 2
      done
      wait
      for reply in /reply.*; do
        awk '/status:/ { printf "%s", $6 } !/^;/ && NF { printf " %s", $5 } END { print "" }' $reply
      done
      """;

  private record Asked(String name, String type) {}

  private final Random random = new Random(Sample.seed());
  private final List<String> disagreements = new ArrayList<>();
  private final Multiset<Outcome> predicted = HashMultiset.create();

  @Test
  void predictsWhatTheEmbeddedServerReplies() throws IOException {
    int lookups = Sample.size("docker", 60);
    assumeTrue(lookups > 0);

    try (Machine machine = new Machine(new Drill(Drill.FOLDER.resolve("healthy/plain.sh")))) {
      machine.step(WORLD);
      machine.write("/srv/collect.sh", CollectScript.lookingUp(List.of()));
      while (predicted.size() < lookups) {
        compareOneProject(machine);
      }
    }

    System.out.printf(
        "docker: %d lookups, %d disagreements; %s%n",
        predicted.size(), disagreements.size(), predicted);
    disagreements.forEach(System.out::println);
    assertThat(disagreements.size()).as("disagreements").isZero();
    assertThat(predicted).contains(Outcome.ANSWERED, Outcome.DENIED);
    assertThat(predicted.count(Outcome.UNDECIDED)).isLessThan(predicted.size() / 3);
  }

  private void compareOneProject(Machine machine) throws IOException {
    String stopped = pick(CONTAINERS);
    String start = start(stopped);
    machine.step(start);
    String transcript = machine.step("WHYDNS_SECONDS=60 sh /srv/collect.sh 2>/dev/null");
    Snapshot snapshot = snapshot(transcript);
    List<String> addresses =
        Pattern.compile("(?<=IPAddress: \")[\\d.]+")
            .matcher(transcript)
            .results()
            .map(MatchResult::group)
            .toList();
    for (String asker : CONTAINERS.stream().filter(name -> !name.equals(stopped)).toList()) {
      List<Asked> questions =
          Stream.generate(() -> question(addresses)).limit(QUESTIONS_EACH).toList();
      String words =
          questions.stream().map(it -> it.name + " " + it.type).collect(Collectors.joining(" "));
      List<String> replies =
          machine
              .step("docker exec %s sh -c %s sh %s".formatted(asker, Machine.quoted(ASK), words))
              .lines()
              .toList();
      for (int at = 0; at < questions.size(); at++) {
        Asked asked = questions.get(at);
        Lookup lookup =
            Lookup.of(asked.name).from(asker).by(Client.DIG).ofType(new RecordType(asked.type));
        Trace trace = WhyDns.explain(snapshot, lookup);
        predicted.add(trace.outcome());
        if (!agrees(trace, replies.get(at))) {
          disagreements.add(
              "%s asks %s: real %s, predicted %s %s%s after%n%s"
                  .formatted(
                      asker,
                      asked,
                      replies.get(at),
                      trace.outcome(),
                      trace.addresses(),
                      trace.names(),
                      start));
        }
      }
    }
    machine.step("docker rm -f " + String.join(" ", CONTAINERS));
  }

  private String start(String stopped) {
    StringBuilder script =
        new StringBuilder("nameservers " + String.join(" ", some(SERVERS)) + "\n");
    for (String name : CONTAINERS) {
      List<String> networks = some(NETWORKS);
      script.append("run_container docker %s --network %s".formatted(name, networks.get(0)));
      script.append(sometimes(" --network-alias " + pick(ALIASES)));
      script.append(sometimes(" --hostname " + name + ".lab.test"));
      script.append(sometimes(" --dns " + String.join(" --dns ", some(SERVERS)))).append('\n');
      for (String further : networks.subList(1, networks.size())) {
        script.append(
            "docker network connect%s %s %s\n"
                .formatted(sometimes(" --alias " + pick(ALIASES)), further, name));
      }
    }
    return script + "docker stop " + stopped + "\n";
  }

  private Asked question(List<String> addresses) {
    String type = random.nextInt(5) == 0 ? "AAAA" : "A";
    return switch (random.nextInt(8)) {
      case 0, 1 -> new Asked(pick(CONTAINERS), type);
      case 2 -> new Asked(pick(CONTAINERS) + "." + pick(NETWORKS), type);
      case 3 -> new Asked(pick(CONTAINERS) + ".lab.test", type);
      case 4 -> new Asked(pick(ALIASES), type);
      case 5 -> new Asked(pick(ALIASES) + "." + pick(NETWORKS), type);
      case 6 -> new Asked(IpAddress.of(pick(addresses)).reverseName().absolute(), "PTR");
      default ->
          new Asked(pick(List.of("db.corp.example", "www.example.com", "none.example.com")), type);
    };
  }

  private static Snapshot snapshot(String transcript) {
    Snapshot read =
        WhyDns.snapshot().add(Source.of("transcript", transcript)).down(SERVERS.get(2)).build();
    List<Object> shared = new ArrayList<>(read.shared(Object.class));
    shared.add(
        dnsmasq(
            SERVERS.get(0),
            "db.corp.example 10.20.0.15",
            "db.corp.example 2001:db8:20::15",
            "www.example.com 192.0.2.80"));
    shared.add(dnsmasq(SERVERS.get(1), "db.corp.example 10.30.0.15"));
    return new AssembledSnapshot(read.places(), shared, read.problems(), read.sourcesRead());
  }

  /** Unlike a declared zone, dnsmasq denies a name without the authoritative flag. */
  private static ScriptedUpstream dnsmasq(String address, String... hosts) {
    List<DnsRecord> records =
        Stream.of(hosts)
            .map(line -> line.split(" ", 2))
            .map(it -> DnsRecord.of(DomainName.of(it[0]), IpAddress.of(it[1])))
            .toList();
    return new ScriptedUpstream(
        IpAddress.of(address),
        question -> {
          List<DnsRecord> own =
              records.stream().filter(it -> it.owner().equals(question.name())).toList();
          return own.isEmpty()
              ? Reply.of(Reply.Kind.NXDOMAIN)
              : Reply.answer(own.stream().filter(it -> it.type().equals(question.type())).toList());
        });
  }

  /**
   * An unknown name of one label is undecided, as it may be an unseen container's. None is here.
   */
  private static boolean agrees(Trace trace, String reply) {
    List<String> words = List.of(reply.split(" ", -1));
    Set<String> real =
        Set.copyOf(
            Lists.transform(words.subList(1, words.size()), it -> it.replaceFirst("\\.$", "")));
    boolean replied = reply.matches("(?:NOERROR|NXDOMAIN).*");
    Set<String> expected =
        Stream.concat(trace.addresses().stream(), trace.names().stream())
            .map(Object::toString)
            .collect(Collectors.toSet());
    return real.equals(expected)
        && switch (trace.outcome()) {
          case ANSWERED, DENIED -> replied;
          case FAILED -> !replied;
          case UNDECIDED -> true;
          case ASKS_UPSTREAM -> false;
        };
  }

  private String pick(List<String> all) {
    return all.get(random.nextInt(all.size()));
  }

  private List<String> some(List<String> all) {
    List<String> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, 1 + random.nextInt(2));
  }

  private String sometimes(String option) {
    return random.nextBoolean() ? option : "";
  }
}
