package dev.whydns.assertions;

import com.google.common.collect.Lists;
import dev.whydns.WhyDns;
import dev.whydns.kubernetes.Pod;
import dev.whydns.machine.Environment;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.render.TextRenderer;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.simulation.simulator.Ways;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.Exit;
import dev.whydns.view.Reach;
import dev.whydns.view.View;
import dev.whydns.view.names.NeededName;
import dev.whydns.view.names.NeededNames;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on what lookups do. Say first who asks, and in what circumstances. Each choice of a
 * set fails if the set is empty. A name that is not valid is refused.
 *
 * <pre>{@code
 * assertThat(snapshot).fromEveryPod().byEveryClient().withAnyOneServerDown().resolves("db.corp");
 * }</pre>
 */
@SuppressWarnings("exports") // AssertJ is optional, so it cannot be passed on.
public final class SnapshotAssert extends AbstractAssert<SnapshotAssert, Snapshot> {
  /** These put a bare query to DNS, without the hosts file or without the search list. */
  private static final Set<Client> BARE =
      Set.of(Client.DIG, Client.NSLOOKUP, Client.NODE, Client.NGINX);

  /** The places that ask, which are chosen in each role and environment anew. */
  private record Askers(String title, Function<Snapshot, List<Place>> in) {}

  private final Optional<Askers> askers;
  private final List<Client> clients;
  private final boolean oneDown;

  SnapshotAssert(Snapshot snapshot) {
    this(snapshot, Optional.empty(), List.of(), false);
  }

  private SnapshotAssert(
      Snapshot snapshot, Optional<Askers> askers, List<Client> clients, boolean oneDown) {
    super(snapshot, SnapshotAssert.class);
    isNotNull();
    this.askers = askers;
    this.clients = clients;
    this.oneDown = oneDown;
  }

  /**
   * Chooses the node, pod or container that asks, in every environment that has it.
   *
   * @throws IllegalArgumentException if there is no such place
   */
  public SnapshotAssert from(String place) {
    if (actual.parts().stream().allMatch(part -> part.place(place).isEmpty())) {
      throw new IllegalArgumentException(
          "no one place is called "
              + Prose.quote(place)
              + "; the input has "
              + Prose.list(actual.places().stream().map(Place::name).toList()));
    }
    return asking(new Askers(place, part -> part.place(place).stream().toList()));
  }

  /** Chooses every pod, but for those of the cluster's DNS, which do not use it. */
  public SnapshotAssert fromEveryPod() {
    return fromPods("every pod", pod -> true);
  }

  /** Chooses every pod of a namespace, but for those of the cluster's DNS. */
  public SnapshotAssert fromEveryPodIn(String namespace) {
    return fromPods("every pod in " + namespace, pod -> pod.namespace().equals(namespace));
  }

  /** Chooses the client. The default is the C library of the place. */
  public SnapshotAssert by(Client client) {
    return next(askers, List.of(client), oneDown);
  }

  /** Chooses several clients. */
  public SnapshotAssert by(Client client, Client... more) {
    return next(askers, List.copyOf(Lists.asList(client, more)), oneDown);
  }

  /**
   * Chooses every client that resolves host names in full: all but dig, nslookup, node and nginx.
   */
  public SnapshotAssert byEveryClient() {
    return next(askers, Client.all().stream().filter(it -> !BARE.contains(it)).toList(), oneDown);
  }

  /**
   * Also tries each lookup without each server that it asks. A server on the sender's loopback, and
   * the address of the cluster's DNS, stay up.
   */
  public SnapshotAssert withAnyOneServerDown() {
    return next(askers, clients, true);
  }

  /** Demands that the name gets an answer, and goes on with its traces. */
  public TraceAssert resolves(String name) {
    return lookingUp(name).resolves();
  }

  /** Demands that the name gets an answer, or reaches a server of which nothing is known. */
  public TraceAssert getsThrough(String name) {
    return lookingUp(name).getsThrough();
  }

  /** Demands that the name is known to get no answer, and goes on with its traces. */
  public TraceAssert failsToResolve(String name) {
    return lookingUp(name).fails();
  }

  /** Demands that the name can be forwarded to this server only, and goes on with its traces. */
  public TraceAssert forwards(String name, String server) {
    return lookingUp(name).isForwardedTo(server);
  }

  /** Demands that the name can be forwarded to these servers and no others. */
  public TraceAssert forwards(String name, String server, String... more) {
    return lookingUp(name).isForwardedTo(server, more);
  }

  /** Demands that no query for the name can go to an outside server. */
  public TraceAssert neverSendsOut(String name) {
    return lookingUp(name).neverLeaves();
  }

  /**
   * Demands that each host which a workload or a Compose service is told to connect to resolves
   * from there. A name in one of the given zones need only get through to an outside server.
   */
  public SnapshotAssert resolvesEveryNeededName(String... outsideZones) {
    List<DomainName> zones = Stream.of(outsideZones).map(Names::zone).toList();
    List<TraceAssert.Case> inside = new ArrayList<>();
    List<TraceAssert.Case> outside = new ArrayList<>();
    for (Snapshot part : actual.parts()) {
      Set<String> places =
          Set.copyOf(
              Lists.transform(
                  askers.map(it -> it.in().apply(part)).orElse(part.places()), Place::name));
      for (NeededName need : NeededNames.of(new View(new Simulator(part))).all()) {
        Optional<Lookup> lookup = need.lookup();
        if (lookup.flatMap(Lookup::place).filter(places::contains).isPresent()) {
          DomainName name = DomainName.of(need.written().text());
          (zones.stream().anyMatch(name::isIn) ? outside : inside)
              .addAll(follow(part, lookup.orElseThrow()));
        }
      }
    }
    List<TraceAssert.Case> all = new ArrayList<>(inside);
    all.addAll(outside);
    demandSome(all, "needed names to resolve", "none is shown");
    if (!inside.isEmpty()) {
      new TraceAssert(inside).as(info.description()).resolves();
    }
    if (!outside.isEmpty()) {
      new TraceAssert(outside).as(info.description()).getsThrough();
    }
    return this;
  }

  /**
   * Demands that names in the zone reach one of these outside servers, and can reach no other, by
   * any way. Unless askers were chosen, every place asks.
   */
  public SnapshotAssert sendsZoneOnlyTo(String zone, String server, String... more) {
    return confines(Names.zone(zone), Names.servers(Lists.asList(server, more)));
  }

  /** Demands that no name in the zone can reach an outside server, by any way. */
  public SnapshotAssert neverSendsOutZone(String zone) {
    return confines(Names.zone(zone), Set.of());
  }

  private SnapshotAssert confines(DomainName zone, Set<Endpoint> servers) {
    List<String> reasons = new ArrayList<>();
    Set<String> gaps = new LinkedHashSet<>();
    boolean asked = false;
    boolean reached = servers.isEmpty();
    for (Snapshot part : actual.parts()) {
      View view = new View(new Simulator(part));
      Optional<List<Place>> places = askers.map(it -> it.in().apply(part));
      Reach reach =
          places.map(chosen -> view.reach(zone, chosen)).orElseGet(() -> view.reach(zone));
      asked |= !places.map(List::isEmpty).orElseGet(() -> view.origins().isEmpty());
      for (Exit exit : reach.exits()) {
        reached = true;
        if (!servers.contains(exit.server())) {
          String line =
              exit.evidence().isEmpty() ? "" : ", through " + exit.evidence().get(0).span();
          reasons.add(exit.sender().name() + " can send them to " + exit.server() + line);
        }
      }
      reach.gaps().forEach(need -> gaps.add("a way is undecided; it needs " + need));
    }
    reasons.addAll(gaps);
    if (reasons.isEmpty()) {
      reasons.addAll(Expectation.unless(asked, nobodyAsks()));
      reasons.addAll(Expectation.unless(!asked || reached, "they reach no outside server"));
    }
    Expectation.check(
        info,
        "names under "
            + zone
            + (servers.isEmpty()
                ? " never to reach an outside server"
                : " to reach " + Prose.list(servers) + " only"),
        reasons,
        () -> Expectation.lines(reasons.subList(1, reasons.size())));
    return this;
  }

  private TraceAssert lookingUp(String name) {
    Lookup lookup = Lookup.of(Names.valid(name));
    List<TraceAssert.Case> cases = new ArrayList<>();
    if (askers.isEmpty()) {
      cases.addAll(follow(actual, lookup));
    } else {
      for (Snapshot part : actual.parts()) {
        askers.get().in().apply(part).forEach(it -> cases.addAll(follow(part, lookup.from(it))));
      }
    }
    demandSome(cases, name + " to be looked up", nobodyAsks());
    return new TraceAssert(cases).as(info.description());
  }

  private List<TraceAssert.Case> follow(Snapshot part, Lookup lookup) {
    String where =
        actual.parts().size() > 1 && part.parts().size() == 1
            ? Environment.nameOf(part).map(name -> " in " + name).orElse("")
            : "";
    List<TraceAssert.Case> cases = new ArrayList<>();
    for (Lookup each : clients.isEmpty() ? List.of(lookup) : Lists.transform(clients, lookup::by)) {
      Trace trace = WhyDns.explain(part, each);
      cases.add(new TraceAssert.Case(trace, where, Optional.empty()));
      if (oneDown) {
        new Ways(trace)
            .withOneDown()
            .forEach((down, way) -> cases.add(new TraceAssert.Case(way, where, Optional.of(down))));
      }
    }
    return cases;
  }

  private void demandSome(List<TraceAssert.Case> cases, String expected, String lack) {
    Expectation.check(info, expected, Expectation.unless(!cases.isEmpty(), lack), () -> "");
    // An undecided lookup has a better reason to give.
    boolean tried =
        cases.stream()
            .anyMatch(it -> it.down().isPresent() || it.trace().outcome() == Outcome.UNDECIDED);
    Expectation.check(
        info,
        expected + " with a server down",
        Expectation.unless(!oneDown || tried, "no server is asked that could be"),
        () -> TextRenderer.plain().render(cases.get(0).trace()));
  }

  private String nobodyAsks() {
    return askers
        .map(it -> "the set of " + it.title() + " is empty")
        .orElse("the input shows no place that asks");
  }

  private SnapshotAssert fromPods(String title, Predicate<Pod> test) {
    Predicate<Place> chosen =
        place -> Pod.of(place).filter(test).filter(pod -> !pod.isDnsServer()).isPresent();
    return asking(new Askers(title, part -> part.places().stream().filter(chosen).toList()));
  }

  private SnapshotAssert asking(Askers chosen) {
    return next(Optional.of(chosen), clients, oneDown);
  }

  private SnapshotAssert next(Optional<Askers> who, List<Client> by, boolean down) {
    return new SnapshotAssert(actual, who, by, down).as(info.description());
  }
}
