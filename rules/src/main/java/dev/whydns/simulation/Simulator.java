package dev.whydns.simulation;

import dev.whydns.engine.Reasoning;
import dev.whydns.engine.Simulation;
import dev.whydns.hosts.HostsFile;
import dev.whydns.machine.Libc;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.simulation.client.Clients;
import dev.whydns.simulation.suspects.Failures;
import dev.whydns.simulation.suspects.Reasoner;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.Symptom;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.server.Server;
import java.util.List;
import java.util.Optional;

/** Follows lookups through the layers of one snapshot. */
public record Simulator(Snapshot snapshot) implements Simulation {

  @Override
  public Trace trace(Lookup lookup) {
    Place origin = originOf(lookup);
    Walk walk = new Walk(snapshot);
    Client client =
        lookup.client().orElseGet(() -> walk.use(Libc.of(origin)).orElseThrow().client());
    if (origin.kind() != Place.Kind.NODE) {
      Layers.resolvConf(snapshot, origin)
          .value()
          .ifPresent(file -> walk.note(origin, new GivenResolvConf(file)));
    }
    return walk.finish(lookup, origin, client, Clients.resolve(client, lookup, origin, walk));
  }

  @Override
  public List<Lookup> plan() {
    return Planner.plan(snapshot);
  }

  @Override
  public Fact<ResolvConf> resolvConf(Place place, FilePath path) {
    return Layers.resolvConf(snapshot, place, path);
  }

  @Override
  public Fact<HostsFile> hostsFile(Place place) {
    return Layers.hostsFile(snapshot, place);
  }

  @Override
  public Optional<Place> hostOf(Place sender, IpAddress address) {
    return Network.hostOf(snapshot, sender, address);
  }

  @Override
  public List<Server> servers(Place place) {
    return Layers.ALL.stream().flatMap(layer -> layer.servers(snapshot, place).stream()).toList();
  }

  @Override
  public Optional<Fact<Server>> serverAt(Place place, Endpoint local) {
    return listeners(place, local).modelled().map(fact -> fact.map(Server.class::cast));
  }

  @Override
  public Fact<Boolean> isListening(Place place, Endpoint local) {
    Listeners listeners = listeners(place, local);
    return listeners.modelled().map(server -> server.map(any -> true)).orElseGet(listeners::any);
  }

  private Listeners listeners(Place place, Endpoint local) {
    return new Listeners(snapshot, Network.namespaceOf(place), local, false);
  }

  @Override
  public Reasoning reasonAbout(PlaceView here, Symptom failure) {
    return Reasoner.about(here, failure);
  }

  @Override
  public List<Symptom> outagesAt(Place place) {
    return Failures.outagesAt(place);
  }

  @Override
  public List<Symptom> failuresAt(PlaceView here) {
    return Failures.at(here);
  }

  private Place originOf(Lookup lookup) {
    Optional<Place> origin =
        lookup.place().isPresent()
            ? snapshot.place(lookup.place().get())
            : snapshot.places().stream().findFirst();
    return origin.orElseThrow(
        () ->
            new IllegalArgumentException(
                snapshot.places().isEmpty()
                    ? "the input shows no machine, pod or container to look a name up from"
                    : "no one place is called "
                        + Prose.quote(lookup.place().orElse(""))
                        + "; the input has "
                        + Prose.list(snapshot.places().stream().map(Place::name).toList())));
  }
}
