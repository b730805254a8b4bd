package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.topic.ContainerTopics;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.container.ContainerView;
import dev.whydns.view.names.KnownNames;
import dev.whydns.view.names.NameFault;
import java.util.List;
import java.util.Optional;

/** A container asks for a peer that has stopped, or that the Compose file does not have. */
public final class ContainerNotFound extends Diagnosis {
  static final Rule RULE =
      HostTopics.SEEN_LOOKUPS
          .or(ContainerTopics.COMPOSE)
          .rule("container-not-found", ContainerNotFound::find);

  private static final Need CONTAINERS = new Need("docker ps -a");
  private static final String RENAME = "use a service's name, or give the service this alias";

  private ContainerNotFound(Draft draft) {
    super(draft);
  }

  private static List<ContainerNotFound> find(Context context) {
    KnownNames known = KnownNames.of(context.view());
    List<ContainerNotFound> found =
        NameFaults.describeAll(
            context,
            NameFault.Kind.NO_CONTAINER,
            RENAME,
            (draft, fault) -> new ContainerNotFound(draft));
    for (Sighting failure :
        NameFaults.otherDenials(context).where(ContainerNotFound::asksForPeer)) {
      DomainName name = failure.seen().domainName();
      known
          .stoppedContainer(name)
          .map(stopped -> describeStopped(name, stopped, context.view()))
          .or(() -> describeUnstarted(name, known, context.view()))
          .or(() -> describeUndeclared(name, known, known.settingOf(failure.seen().name())))
          .map(draft -> draft.at(failure.place()).about(failure.seen().name()))
          .ifPresent(
              draft ->
                  found.add(new ContainerNotFound(draft.explaining(failure.seen().evidence()))));
    }
    return found;
  }

  private static boolean asksForPeer(Sighting sighting) {
    SeenLookup seen = sighting.seen();
    return sighting.mayBeDenied()
        && sighting.place().kind() != Place.Kind.POD
        && seen.name().matches("(?!localhost$|[0-9a-f]{12}$)[a-zA-Z][\\w-]*")
        && !seen.program().equals(SeenLookup.GET_LOCAL_HOST);
  }

  private static Draft describeStopped(DomainName name, Word container, View view) {
    boolean podman = ContainerView.all(view).stream().anyMatch(ContainerView::isPodmans);
    String command = (podman ? "podman %s " : "docker %s ");
    String own = Printable.shellWord(container.text());
    return Diagnosis.error(name + " has no address, because its container is not running")
        .citing(container.span(), "this container has stopped")
        .fix("start it: " + command.formatted("start") + own)
        .fix("see why it stopped: " + command.formatted("logs") + own);
  }

  /** Compose passes over a service with a profile, unless that is asked for. */
  private static Optional<Draft> describeUnstarted(DomainName name, KnownNames known, View view) {
    return ContainerView.all(view).stream()
        .filter(service -> service.isCalled(name) && !known.hasRunningContainer(name))
        .flatMap(service -> service.profile().stream())
        .findFirst()
        .map(
            profile ->
                Diagnosis.error("%s is started only with the profile %s".formatted(name, profile))
                    .citing(profile.span(), "a plain docker compose up passes over this service")
                    .toBeConfirmedBy(CONTAINERS)
                    .fix(
                        "start it: docker compose --profile %s up -d"
                            .formatted(Printable.shellWord(profile.text()))));
  }

  private static Optional<Draft> describeUndeclared(
      DomainName name, KnownNames known, List<Evidence> setting) {
    List<Word> declared = known.composeNames();
    if (declared.isEmpty() || known.hasContainer(name) || known.nearMiss(name).isPresent()) {
      return Optional.empty();
    }
    String names = Prose.list(declared.stream().map(Word::text).distinct().toList());
    return Optional.of(
        Diagnosis.error(
                "no service of the Compose file is called %s; it has %s".formatted(name, names))
            .citing(setting)
            .citing(declared.get(0).span(), "the services are declared here")
            .toBeConfirmedBy(new Need("docker compose config"))
            .toBeConfirmedBy(CONTAINERS)
            .fix(RENAME)
            .fix("if another project runs " + name + ", join that project's network"));
  }
}
