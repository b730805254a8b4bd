package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.ContainerTopics;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Located;
import dev.whydns.text.Printable;
import dev.whydns.view.Sighting;
import dev.whydns.view.names.KnownNames;
import dev.whydns.view.names.NameFault;
import java.util.List;
import java.util.Optional;

/** A name that is not found differs by a letter or two from one that exists. */
public final class NearMiss extends Diagnosis {
  static final Rule RULE =
      HostTopics.SEEN_LOOKUPS
          .or(ClusterTopics.NEEDED_NAMES)
          .or(ContainerTopics.COMPOSE)
          .rule("name-near-miss", NearMiss::find);

  private final DomainName meant;

  private NearMiss(Draft draft, DomainName meant) {
    super(draft);
    this.meant = meant;
  }

  /** Returns the name that exists. */
  public DomainName meant() {
    return meant;
  }

  private static List<NearMiss> find(Context context) {
    KnownNames known = KnownNames.of(context.view());
    List<NearMiss> found =
        NameFaults.describeAll(
            context,
            NameFault.Kind.SLIP,
            "create a service of this name",
            (draft, fault) -> new NearMiss(draft, fault.meant().get(0)));
    for (Sighting failure : NameFaults.otherDenials(context)) {
      DomainName name = failure.seen().domainName();
      Optional<Located<DomainName>> shown = known.nearMiss(name);
      Optional<DomainName> meant =
          shown.map(Located::value).or(() -> known.wellKnownNearMiss(name));
      if (meant.isPresent()) {
        Draft draft = describe(failure, meant.get(), known);
        shown.ifPresent(line -> draft.citing(line.span(), line.value() + " exists"));
        found.add(new NearMiss(draft, meant.get()));
      }
    }
    return found;
  }

  private static Draft describe(Sighting failure, DomainName meant, KnownNames known) {
    String name = failure.seen().name();
    return Diagnosis.error(name + " is not found, and seems to be a slip for " + meant)
        .at(failure.place())
        .about(name)
        .citing(known.settingOf(name))
        .citing(List.of(failure.seen().evidence()))
        .explaining(failure.seen().evidence())
        .fix("write " + meant)
        .toBeConfirmedBy(new Need("getent hosts " + Printable.shellWord(meant.toString())));
  }
}
