package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.view.PlaceView;
import dev.whydns.view.Sighting;
import dev.whydns.view.names.KnownNames;
import java.util.List;
import java.util.Optional;

/** The name in an error is a whole name with a search domain after it. */
public final class SearchSuffixInName extends Diagnosis {
  static final Rule RULE =
      HostTopics.SEEN_LOOKUPS.ruleAtEachPlace("name-has-search-suffix", SearchSuffixInName::find);

  private final DomainName meant;

  private SearchSuffixInName(Sighting failure, DomainName meant) {
    super(describe(failure, meant));
    this.meant = meant;
  }

  /** Returns the name without the search domain. */
  public DomainName meant() {
    return meant;
  }

  private static Optional<SearchSuffixInName> find(PlaceView here) {
    List<DomainName> search =
        here.settings().value().map(it -> Located.values(it.search())).orElse(List.of());
    for (Sighting failure : here.sightings().where(it -> it.seen().isFailure())) {
      // Whoever types such a name at dig is testing the search list.
      if (!endsSearch(failure.seen()) && (failure.seen().isDirect() || !failure.mayBeDenied())) {
        continue;
      }
      Optional<DomainName> meant =
          KnownNames.beforeSearchDomain(failure.seen().domainName(), search);
      if (meant.isPresent()) {
        return Optional.of(new SearchSuffixInName(failure, meant.get()));
      }
    }
    return Optional.empty();
  }

  /** nslookup prints the candidate whose empty answer made it stop. */
  private static boolean endsSearch(SeenLookup seen) {
    return seen.result() == SeenLookup.Result.NO_DATA
        && seen.program().equals("nslookup")
        && seen.type().isEmpty();
  }

  private static Draft describe(Sighting failure, DomainName meant) {
    String suffix = failure.seen().domainName().toString().substring(meant.absolute().length());
    String message =
        "the name that fails is %s with the search domain %s after it: either the search ended"
            + " there, or %1$s itself was not found";
    return Diagnosis.error(message.formatted(meant, suffix))
        .at(failure.place())
        .about(meant)
        .explaining(failure.seen().evidence())
        .toBeConfirmedBy(Need.file(FilePath.RESOLV_CONF))
        .toBeConfirmedBy(new Need("dig -q " + Printable.shellWord(meant.absolute())))
        .fix("write " + meant.absolute() + " with its final dot, or lower ndots")
        .fix("if a template appends " + suffix + ", give it the short name");
  }
}
