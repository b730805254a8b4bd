package dev.whydns.view.names;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.whydns.docker.ComposeService;
import dev.whydns.docker.DockerContainer;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NeededHost;
import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.container.ContainerView;
import dev.whydns.view.container.Separation;
import dev.whydns.view.names.NameFault.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows the names that Compose services need, as far as the project's networks decide them. */
final class ComposeNames {
  private static final Need CONTAINERS = new Need("docker ps -a");

  private final View view;
  private final List<ContainerView> all;
  private final boolean complete;
  private final ListMultimap<Span, HostNeed> byLine =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  ComposeNames(View view) {
    this.view = view;
    this.all = ContainerView.all(view);
    this.complete = Cluster.of(view.snapshot()).scope().complete();

    for (ContainerView container : all) {
      for (ComposeService service : container.place().all(ComposeService.class)) {
        for (NeededHost host : service.needs()) {
          byLine.put(host.name().span(), need(host, service, container.place()));
        }
      }
    }
  }

  List<HostNeed> needs() {
    return List.copyOf(byLine.values());
  }

  List<NameFault> faults() {
    List<NameFault> faults = new ArrayList<>();
    for (Span line : byLine.keySet()) {
      List<HostNeed> needs = byLine.get(line);
      List<HostNeed> flawed = needs.stream().filter(need -> judge(need).isPresent()).toList();
      // Many services share one block of variables, though only some use each name.
      if (flawed.size() < needs.size()) {
        flawed = flawed.stream().filter(this::failsInItsContainer).toList();
      }
      if (!flawed.isEmpty()) {
        faults.add(new NameFault(judge(flawed.get(0)).orElseThrow(), flawed));
      }
    }
    return faults;
  }

  private HostNeed need(NeededHost host, ComposeService service, Place place) {
    Metadata owner =
        new Metadata("service", "", service.name().text(), Map.of(), service.name().span());
    List<Evidence> failures =
        seen(host, place).stream()
            .filter(Sighting::mayBeDenied)
            .map(failure -> failure.seen().evidence())
            .toList();
    return new HostNeed(host, owner, Optional.of(place), List.of(), failures);
  }

  /** A log that was pasted without its command may be any container's. */
  private List<Sighting> seen(NeededHost host, Place place) {
    DomainName name = DomainName.of(host.name().text());
    return view.sightings().stream()
        .filter(it -> it.seen().domainName().equals(name) && !it.seen().serverChosen())
        .filter(it -> it.place().equals(place) || isPastedLog(it))
        .toList();
  }

  private static boolean isPastedLog(Sighting sighting) {
    return ContainerView.at(sighting.place()).isEmpty()
        && !sighting.seen().program().matches("getent|ping|dig|host|nslookup");
  }

  private boolean failsInItsContainer(HostNeed need) {
    Place place = need.pod().orElseThrow();
    return seen(need.host(), place).stream()
        .anyMatch(it -> it.place().equals(place) && it.mayBeDenied());
  }

  private Optional<Flaw> judge(HostNeed need) {
    Place place = need.pod().orElseThrow();
    ContainerView asker = ContainerView.at(place).orElseThrow();
    DomainName name = need.name();
    // A service's own name is as often what it listens on, or tells others.
    if (asker.isCalled(name)
        || asker.hasHostsEntry(name)
        || asker.joinsAnother()
        || seen(need.host(), place).stream().anyMatch(it -> !it.seen().isFailure())) {
      return Optional.empty();
    }
    boolean failed = !need.failures().isEmpty();
    boolean closed = asker.isWhole() && !place.latest(ComposeService.class).orElseThrow().open();
    boolean proven = complete && closed;
    Severity severity = proven ? Severity.ERROR : Severity.WARNING;
    if (all.stream().anyMatch(peer -> peer.isCalled(name))) {
      return Separation.of(asker, name, all)
          .filter(apart -> failed || (closed && name.labelCount() == 1))
          .map(
              apart ->
                  Flaw.of(Kind.OTHER_NETWORK, severity, apart.cause())
                      .citing(apart.evidence())
                      .unless(
                          proven || (failed && asker.unconfirmedBy().isEmpty()),
                          asker.unconfirmedBy().orElse(CONTAINERS)));
    }
    if (name.labelCount() > 1 || KnownNames.of(view).hasContainer(name)) {
      return Optional.empty();
    }
    List<DomainName> slips = namesSeenBy(asker).stream().filter(it -> isSlip(name, it)).toList();
    if (slips.isEmpty() && !failed && !proven) {
      return Optional.empty();
    }
    return Optional.of(
        Flaw.of(slips.isEmpty() ? Kind.NO_CONTAINER : Kind.SLIP, severity, noSuchService(asker))
            .meaning(slips)
            .citing(linesOf(slips))
            .unless(proven, CONTAINERS));
  }

  private static boolean isSlip(DomainName written, DomainName known) {
    return Slips.isSlip(written.toString().replace('_', '-'), known.toString().replace('_', '-'))
        || Slips.isSlip(written.toString(), known.toString())
        || written.toString().replace('-', '_').equals(known.toString().replace('-', '_'));
  }

  private String noSuchService(ContainerView asker) {
    List<String> others =
        all.stream()
            .filter(it -> !it.place().equals(asker.place()))
            .map(ContainerView::name)
            .toList();
    return "no service of the project has that name"
        + (others.isEmpty() || others.size() > 8 ? "" : "; it has " + Prose.list(others));
  }

  /** Returns the names of the other containers on a container's networks. */
  private List<DomainName> namesSeenBy(ContainerView asker) {
    return all.stream()
        .filter(peer -> !peer.place().equals(asker.place()))
        .flatMap(peer -> peer.place().latest(DockerContainer.class).stream())
        .flatMap(peer -> peer.attachments().stream())
        .filter(on -> asker.isOn(on.network()))
        .flatMap(on -> on.names().stream())
        .map(DomainName::of)
        .distinct()
        .toList();
  }

  private List<Evidence> linesOf(List<DomainName> names) {
    return KnownNames.of(view).composeNames().stream()
        .filter(word -> names.contains(DomainName.of(word.text())))
        .map(word -> new Evidence(word.span(), word + " exists"))
        .toList();
  }
}
