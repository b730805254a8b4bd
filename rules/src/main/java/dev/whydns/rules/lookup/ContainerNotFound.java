package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.view.Sighting;
import dev.whydns.view.names.KnownNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A container asks for a peer that has stopped, or that the Compose file does not have. */
public final class ContainerNotFound extends Diagnosis {
  static final Rule RULE = Topic.SEEN_LOOKUPS.rule("container-not-found", ContainerNotFound::find);

  private ContainerNotFound(Draft draft, Sighting failure) {
    super(
        draft
            .at(failure.place())
            .about(failure.seen().name())
            .explaining(failure.seen().evidence()));
  }

  private static List<ContainerNotFound> find(Context context) {
    KnownNames known = KnownNames.of(context.view());
    List<ContainerNotFound> found = new ArrayList<>();
    for (Sighting failure : context.view().sightings().where(ContainerNotFound::asksForPeer)) {
      DomainName name = failure.seen().domainName();
      Optional<Word> stopped = known.stoppedContainer(name);
      List<Evidence> setting = known.settingOf(failure.seen().name());
      if (stopped.isPresent()) {
        found.add(new ContainerNotFound(describeStopped(name, stopped.get()), failure));
      } else if (isUndeclared(name, known)) {
        found.add(new ContainerNotFound(describeUndeclared(name, known, setting), failure));
      }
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

  private static boolean isUndeclared(DomainName name, KnownNames known) {
    return !known.composeNames().isEmpty()
        && !known.hasContainer(name)
        && known.nearMiss(name).isEmpty();
  }

  private static Draft describeStopped(DomainName name, Word container) {
    return Diagnosis.error(name + " has no address, because its container is not running")
        .citing(container.span(), "this container has stopped")
        .fix("see why it stopped: docker logs " + Printable.shellWord(container.text()));
  }

  private static Draft describeUndeclared(
      DomainName name, KnownNames known, List<Evidence> setting) {
    List<Word> declared = known.composeNames();
    String names = Prose.list(declared.stream().map(Word::text).toList());
    return Diagnosis.error(
            "no service of the Compose file is called %s; it has %s".formatted(name, names))
        .citing(setting)
        .citing(declared.get(0).span(), "the services are declared here")
        .toBeConfirmedBy(new Need("docker compose config"))
        .toBeConfirmedBy(new Need("docker ps -a"))
        .fix("use the service's name, or give the service the alias " + name)
        .fix("if another project runs " + name + ", join that project's network");
  }
}
