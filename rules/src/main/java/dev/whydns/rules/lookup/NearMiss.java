package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Located;
import dev.whydns.text.Printable;
import dev.whydns.view.Sighting;
import dev.whydns.view.names.KnownNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A name that is not found differs by a letter or two from one that exists. */
public final class NearMiss extends Diagnosis {
  static final Rule RULE = Topic.SEEN_LOOKUPS.rule("name-near-miss", NearMiss::find);

  private final DomainName meant;

  private NearMiss(Draft draft, DomainName meant) {
    super(draft.fix("write " + meant));
    this.meant = meant;
  }

  /** Returns the name that exists. */
  public DomainName meant() {
    return meant;
  }

  private static List<NearMiss> find(Context context) {
    KnownNames known = KnownNames.of(context.view());
    List<NearMiss> found = new ArrayList<>();
    for (Sighting failure : context.view().sightings().where(Sighting::mayBeDenied)) {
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
        .toBeConfirmedBy(new Need("getent hosts " + Printable.shellWord(meant.toString())));
  }
}
