package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.resolved.NameRoute;
import java.util.List;
import java.util.Optional;

/** A short name fails, and its full form is under a domain that is not searched. */
public final class SearchDomainMissing extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF.ruleAtEachPlace(
          "resolv-search-domain-missing", SearchDomainMissing::find);

  private final DomainName domain;

  private SearchDomainMissing(ResolvFile file, SeenLookup failed, SeenLookup full) {
    super(describe(file, failed, full).fix(add(file, full.domainName().parent())));
    this.domain = full.domainName().parent();
  }

  /** Returns the domain that would complete the name. */
  public DomainName domain() {
    return domain;
  }

  private static Optional<SearchDomainMissing> find(PlaceView here) {
    ResolvFile file = ResolvFile.shown(here).orElse(null);
    if (file == null
        || here.place().kind() != Place.Kind.NODE
        || file.settings().searchUnknown()
        || file.lost(Discard.Setting.SEARCH).findAny().isPresent()) {
      return Optional.empty();
    }
    List<SeenLookup> lookups = here.seen().filter(seen -> !seen.serverChosen()).toList();
    for (SeenLookup failed : lookups) {
      if (!isShortNameFailure(here, failed)) {
        continue;
      }
      for (SeenLookup full : lookups) {
        if (!full.isFailure() && isUntriedForm(file, failed, full.domainName())) {
          return Optional.of(new SearchDomainMissing(file, failed, full));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isShortNameFailure(PlaceView here, SeenLookup seen) {
    if (!seen.isFailure()
        || seen.name().contains(".")
        || !SearchWalk.usesSearchList(seen)
        || here.isOwnName(seen.domainName())) {
      return false;
    }
    // A dotless name that systemd-resolved refuses has a diagnosis of its own.
    Trace trace = here.trace(seen);
    return !trace.queries().isEmpty()
        && trace.decisions(NameRoute.class).limit(1).noneMatch(NameRoute::isRefusedAsDotless);
  }

  private static boolean isUntriedForm(ResolvFile file, SeenLookup failed, DomainName full) {
    return full.labelCount() > 1
        && failed.domainName().under(full.parent()).equals(full)
        && !Located.values(file.settings().search()).contains(full.parent())
        && file.here().trace(failed).queries().stream()
            .noneMatch(query -> query.name().equals(full));
  }

  private static Draft describe(ResolvFile file, SeenLookup failed, SeenLookup full) {
    DomainName domain = full.domainName().parent();
    String message = "%s is never tried as %s, because %s is not on the search list";
    Draft draft = Diagnosis.warning(message.formatted(failed.name(), full.domainName(), domain));
    ResolverSettings settings = file.settings();
    if (!settings.searchWords().isEmpty()) {
      draft.citing(settings.searchWords().get(0).span(), "only these domains are searched");
    } else if (!settings.nameserverWords().isEmpty()) {
      draft.citing(settings.nameserverWords().get(0).span(), "this file has no search line");
    }
    return draft
        .at(file.place())
        .about(domain)
        .citing(List.of(full.evidence()))
        .explaining(failed.evidence())
        .breaking(file.here().trace(failed));
  }

  private static Fix add(ResolvFile file, DomainName domain) {
    return Fix.of("add " + domain + " to the search line")
        .editing(ResolvEdits.addSearch(file.place(), file.settings(), domain));
  }
}
