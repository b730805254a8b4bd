package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.ServerKey;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.coredns.instance.ZoneSyntax;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.machine.Memo;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.coredns.release.Fault;
import dev.whydns.simulation.coredns.release.StartUp;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.view.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A CoreDNS process: it chooses a server block, and runs the query through that block's chain. */
public final class CoreDnsServer implements DnsServer {
  private static final Memo<List<CoreDnsServer>> DISTINCT = new Memo<>();
  private static final Memo<CoreDnsServer> SERVERS = new Memo<>();
  private static final Memo<StartUp> START_UPS = new Memo<>();

  /** The first label of a name that is made up to stand for many. */
  public static final String SAMPLE_LABEL = "any-name";

  private static final int MOST_SAMPLES = 400;

  private final Place place;
  private final CoreDnsInstance instance;
  private final List<PluginChain> chains;
  private final List<KeyClash> clashes;
  private final StartUp startUp;
  private final List<Evidence> refusal;

  private CoreDnsServer(Snapshot snapshot, Place place, CoreDnsInstance instance) {
    this.place = place;
    this.instance = instance;
    this.chains =
        instance.corefile().blocks().stream()
            .map(block -> PluginChain.of(new Setting(snapshot, place, instance, block)))
            .toList();
    this.clashes = instance.corefile().isMalformed() ? List.of() : KeyClash.among(chains, instance);
    this.startUp =
        START_UPS.in(
            snapshot,
            List.of(
                new Identity(instance.corefile()), instance.version().toString(), instance.build()),
            () -> StartUp.of(instance));
    this.refusal =
        Stream.of(
                snapshot.problems().stream()
                    .filter(
                        problem ->
                            instance.corefile().isMalformed()
                                && problem.severity() == Severity.ERROR
                                && problem.span().source().equals(instance.corefile().source()))
                    .map(problem -> new Evidence(problem.span(), problem.message())),
                startUp.refusal().stream().map(Fault::evidence),
                clashes.stream().map(KeyClash::evidence),
                forwards().values().stream()
                    .filter(
                        targets -> targets.assumptions().stream().noneMatch(Assumption::isGuess))
                    .flatMap(targets -> targets.fatal().stream().limit(1)))
            .flatMap(Function.identity())
            .limit(1)
            .toList();
  }

  /** Spares hashing a whole Corefile. */
  private record Identity(Source source, int hash) {
    Identity(Corefile corefile) {
      this(corefile.source(), System.identityHashCode(corefile));
    }
  }

  public static List<CoreDnsServer> at(Snapshot snapshot, Place place) {
    return place.all(CoreDnsInstance.class).stream()
        .map(
            instance ->
                SERVERS.in(
                    snapshot,
                    List.of(place, instance.corefile().source()),
                    () -> new CoreDnsServer(snapshot, place, instance)))
        .toList();
  }

  /** Returns one server of each set of replicas that have the same Corefile and upstreams. */
  public static List<CoreDnsServer> distinct(Snapshot snapshot) {
    return DISTINCT.in(
        snapshot,
        () -> {
          Set<List<Object>> seen = new HashSet<>();
          return snapshot.places().stream()
              .flatMap(place -> at(snapshot, place).stream())
              .filter(
                  server ->
                      seen.add(
                          List.of(
                              server.instance.corefile().source(),
                              server.instance.release(),
                              server.forwards().values().stream()
                                  .map(ForwardTargets::endpoints)
                                  .toList(),
                              server
                                  .place
                                  .node()
                                  .filter(node -> !node.all(Object.class).isEmpty()))))
              .toList();
        });
  }

  @Override
  public String name() {
    return "CoreDNS";
  }

  @Override
  public Place place() {
    return place;
  }

  public CoreDnsInstance instance() {
    return instance;
  }

  public StartUp startUp() {
    return startUp;
  }

  public static boolean isSample(DomainName name) {
    return name.absolute().startsWith(SAMPLE_LABEL)
        || name.absolute().startsWith(View.OUTSIDE_NAME.absolute());
  }

  public List<KeyClash> clashes() {
    return clashes;
  }

  /** Returns the servers of each {@code forward} and {@code proxy} line. */
  public Map<Directive, ForwardTargets> forwards() {
    Map<Directive, ForwardTargets> all = new LinkedHashMap<>();
    plugins()
        .filter(ForwardPlugin.class::isInstance)
        .map(ForwardPlugin.class::cast)
        .forEach(plugin -> all.put(plugin.line(), plugin.targets()));
    return all;
  }

  /** Returns the plugins that would take a question, whatever comes before them. */
  public Stream<Interest> interests(Question question) {
    return chains.stream()
        .filter(chain -> chain.setting().zones(List.of()).hold(question.name()))
        .flatMap(chain -> chain.plugins().stream())
        .flatMap(plugin -> plugin.interest(question).stream());
  }

  /** Returns the addresses that {@code bind} lines name. */
  public Stream<IpAddress> boundAddresses() {
    return chains.stream()
        .flatMap(chain -> chain.binding().addresses().stream())
        .map(Located::value);
  }

  /**
   * Returns lookups, put to this server from its own place, that exercise each block and plugin.
   */
  public Stream<Lookup> probes() {
    Stream<Lookup> own =
        chains.stream()
            .flatMap(
                chain -> {
                  Zones zones = chain.setting().zones(List.of());
                  return Stream.concat(
                          zones.names().stream().map(Setting::sampleIn),
                          chain.plugins().stream().flatMap(Plugin::samples))
                      .filter(zones::hold)
                      .flatMap(name -> probe(chain, name).stream());
                });
    return Stream.concat(probe(View.OUTSIDE_NAME).stream(), own).distinct().limit(MOST_SAMPLES);
  }

  /**
   * Returns a lookup that puts a name to this server, on a port that serves the name if there is
   * one.
   */
  public Optional<Lookup> probe(DomainName name) {
    return chains.stream()
        .sorted(
            Comparator.comparing(
                    (PluginChain chain) ->
                        chain.block().keys().stream()
                            .noneMatch(
                                key ->
                                    key.port(instance.defaultPort())
                                        .equals(Optional.of(Endpoint.DNS_PORT))))
                .thenComparing(
                    chain ->
                        -chain
                            .setting()
                            .zones(List.of())
                            .match(name)
                            .map(DomainName::labelCount)
                            .orElse(-1)))
        .flatMap(chain -> probe(chain, name).stream())
        .findFirst();
  }

  private Optional<Lookup> probe(PluginChain chain, DomainName name) {

    ServerKey key =
        chain.block().keys().stream()
            .filter(own -> own.zones().stream().anyMatch(name::isIn))
            .findFirst()
            .orElse(chain.block().keys().get(0));
    Lookup lookup =
        Lookup.of(name.absolute())
            .by(Client.DIG)
            .ofType(ReverseNames.isReverse(name) ? RecordType.PTR : RecordType.A)
            .from(place);
    return key.port(instance.defaultPort())
        .filter(port -> name.isEncodable())
        .map(
            port ->
                (isPlain(key) ? lookup : lookup.overTcp())
                    .at(new Endpoint(chain.binding().entrance(), port)));
  }

  /**
   * Returns the blocks on a socket. One that is bound to the address shuts out those on all
   * addresses.
   */
  List<PluginChain> listeningOn(Endpoint local) {
    List<PluginChain> onPort =
        chains.stream()
            .filter(chain -> chain.block().keys().stream().anyMatch(key -> isOn(key, local)))
            .toList();
    List<PluginChain> bound =
        onPort.stream().filter(chain -> chain.binding().names(local.address())).toList();
    return bound.isEmpty()
        ? onPort.stream().filter(chain -> chain.binding().isWildcard()).toList()
        : bound;
  }

  /** Tells whether an unknown port or address could be this endpoint. */
  boolean mayListenOn(Endpoint local) {
    return chains.stream()
        .anyMatch(
            chain ->
                chain.block().keys().stream()
                    .anyMatch(
                        key ->
                            key.port(instance.defaultPort()).isEmpty()
                                || (isOn(key, local) && !chain.binding().unknown().isEmpty())));
  }

  private boolean isOn(ServerKey key, Endpoint local) {
    return key.port(instance.defaultPort()).equals(Optional.of(local.port()));
  }

  private static boolean isPlain(ServerKey key) {
    return key.scheme().equals(ZoneSyntax.PLAIN);
  }

  private Stream<Plugin> plugins() {
    return chains.stream().flatMap(chain -> chain.plugins().stream());
  }

  @Override
  public Reply answer(Request request, Walk walk) {
    if (!refusal.isEmpty() || instance.corefile().isMalformed()) {
      walk.note(place, new Verdict.DoesNotStart(this), refusal);
      return Reply.of(Reply.Kind.UNREACHABLE);
    }
    return route(request.question(), new ServedQuery(this, request, walk));
  }

  /**
   * The longest zone wins, whatever the order of the file, and no other block gets a second try.
   */
  Reply route(Question question, ServedQuery exchange) {
    record Candidate(PluginChain chain, ServerKey key, DomainName zone) {}
    Walk walk = exchange.walk();
    Endpoint local = exchange.request().local();
    List<Candidate> candidates = new ArrayList<>();
    List<Word> gaps = new ArrayList<>(instance.corefile().gaps());
    for (PluginChain chain : listeningOn(local)) {
      for (ServerKey key : chain.block().keys()) {
        Zones zones =
            Zones.of(
                List.of(key),
                instance.release(),
                own -> isOn(own, local) && (isPlain(own) || exchange.request().question().tcp()));
        zones
            .match(question.name())
            .filter(
                zone ->
                    instance.release().isAtLeast(1, 14, 7)
                        || !ZoneSyntax.of(key.word().text()).hasCapitals())
            .ifPresent(zone -> candidates.add(new Candidate(chain, key, zone)));
        if (zones.partial()) {
          gaps.add(key.word());
        }
      }
    }
    candidates.sort(Comparator.comparing(candidate -> -candidate.zone().labelCount()));
    for (Candidate candidate : candidates) {
      ServerBlock block = candidate.chain().block();
      Optional<Boolean> admitted = ViewFilter.admits(block, question, exchange);
      if (admitted.isEmpty()) {
        return walk.undecided(
            place,
            "whether the view takes the query cannot be told",
            PluginCall.at(block.directives("view").get(0), "this chooses the block"));
      }
      if (admitted.get()) {
        if (!gaps.isEmpty() && !question.name().equals(View.OUTSIDE_NAME)) {
          walk.assume(Assumption.COREDNS_IMPORTS);
        }
        walk.note(
            place,
            new Verdict.BlockChosen(this, block, candidate.zone()),
            new Evidence(candidate.key().word().span(), "this block takes the query"));
        return candidate.chain().serve(question, exchange);
      }
      walk.note(
          place,
          "the view does not take the query",
          PluginCall.at(block.directives("view").get(0), "this is false for the query"));
    }
    if (!gaps.isEmpty()) {
      return PluginChain.unsupplied(gaps.get(0), exchange);
    }
    walk.note(
        place,
        new Verdict.Untaken(this, Optional.empty(), question),
        listeningOn(local).stream()
            .limit(1)
            .map(
                chain ->
                    new Evidence(
                        chain.block().keys().get(0).word().span(),
                        "no block is for a zone that holds the name"))
            .toList());
    return PluginCall.own(Reply.Kind.REFUSED);
  }

  @Override
  public String toString() {
    return "CoreDNS in " + place;
  }
}
