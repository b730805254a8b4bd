package dev.whydns.change;

import dev.whydns.forwarder.ForwardZone;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.LocalZone;
import dev.whydns.hosts.HostsFile;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.Service;
import dev.whydns.machine.HostName;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.cluster.PodClasses;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.trace.Lookup;
import dev.whydns.view.SampleNames;
import dev.whydns.view.View;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the lookups that can tell two snapshots apart, from what either of them mentions. */
final class TellingLookups {
  private static final String SAMPLE = SampleNames.LABEL;

  private final Set<Lookup> planned = new LinkedHashSet<>();
  private final Set<String> names = new LinkedHashSet<>();
  private final Set<String> origins = new LinkedHashSet<>();

  /** A name, and what the configuration says of it. */
  private record Mention(String name, String detail) {}

  TellingLookups(Snapshot before, Snapshot after, Counterparts places) {
    Set<Mention> earlier = mentionsIn(before);
    Set<Mention> later = mentionsIn(after);
    names.add(View.OUTSIDE_NAME.toString());
    // What only one side says comes first, in case there are too many to follow.
    Stream.concat(later.stream(), earlier.stream())
        .sorted(
            Comparator.comparing(mention -> earlier.contains(mention) && later.contains(mention)))
        .forEachOrdered(mention -> names.add(mention.name));
    for (Snapshot side : List.of(after, before)) {
      originsIn(side).map(places::nameAfter).filter(places::isPaired).forEachOrdered(origins::add);
      new Simulator(side)
          .plan().stream()
              .filter(lookup -> lookup.server().isPresent() || lookup.client().isPresent())
              .flatMap(
                  lookup ->
                      lookup
                          .place()
                          .map(places::nameAfter)
                          .filter(places::isPaired)
                          .map(lookup::from)
                          .stream())
              .forEachOrdered(planned::add);
    }
  }

  /** Returns the lookups, which start from places of the later snapshot. */
  Stream<Lookup> stream() {
    return Stream.concat(
        planned.stream(),
        names.stream().flatMap(name -> origins.stream().map(Lookup.of(name)::from)));
  }

  int count() {
    return (int) Math.min(Integer.MAX_VALUE, planned.size() + (long) names.size() * origins.size());
  }

  /** Of pods that look names up alike, one is enough. */
  private static Stream<Place> originsIn(Snapshot snapshot) {
    return Stream.concat(
        snapshot.places().stream()
            .filter(
                place -> Pod.of(place).isEmpty() || !place.file(FilePath.RESOLV_CONF).isUnknown()),
        PodClasses.of(snapshot).stream().map(members -> members.get(0)));
  }

  private static Set<Mention> mentionsIn(Snapshot snapshot) {
    Set<Mention> mentions = new LinkedHashSet<>();
    Stream.of(
            new Simulator(snapshot)
                .plan().stream()
                    .map(Lookup::name)
                    .map(
                        name ->
                            name.endsWith(".") && name.length() > 1
                                ? name.substring(0, name.length() - 1)
                                : name),
            originsIn(snapshot).flatMap(place -> namesAt(snapshot, place)),
            Cluster.of(snapshot).all(Service.class).stream()
                .map(service -> service.name() + "." + service.namespace()))
        .flatMap(all -> all)
        .forEachOrdered(name -> mentions.add(new Mention(name, "")));
    originsIn(snapshot)
        .flatMap(place -> EffectiveFiles.hostsFile(snapshot, place).value().stream())
        .flatMap(HostsFile::lines)
        .filter(line -> !line.hasPlaceholder())
        .forEachOrdered(
            line ->
                line.names()
                    .forEach(
                        name -> mentions.add(new Mention(name.text(), line.address().text()))));
    return mentions;
  }

  private static Stream<String> namesAt(Snapshot snapshot, Place place) {
    Stream<String> searched =
        EffectiveFiles.resolvConf(snapshot, place).value().map(ResolvReader.dig()::read).stream()
            .flatMap(
                settings ->
                    Stream.concat(
                        // The longest name for which the search list still comes first.
                        Stream.of(SAMPLE + ".sub".repeat(Math.max(0, settings.ndots() - 1))),
                        settings.search().stream().map(domain -> sampleIn(domain.value()))));
    Stream<String> served =
        place.all(Forwarder.class).stream()
            .flatMap(
                server ->
                    Stream.concat(
                        server.localZones().stream()
                            .filter(zone -> !zone.builtIn())
                            .map(LocalZone::names),
                        server.forwardZones().stream().map(ForwardZone::names)))
            .flatMap(names -> names.domain().stream())
            .filter(domain -> !domain.isRoot())
            .map(TellingLookups::sampleIn);
    Stream<String> own = place.latest(HostName.class).map(host -> host.name().text()).stream();
    return Stream.of(searched, served, own, Stream.of(SAMPLE, SAMPLE + ".local"))
        .flatMap(all -> all);
  }

  private static String sampleIn(DomainName domain) {
    return DomainName.of(SAMPLE).under(domain).toString();
  }
}
