package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.UntracedLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Client;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.Sighting;
import dev.whydns.view.programs.Intermediaries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** nginx's resolver, or Node's resolve functions, lack what the C library resolves a name with. */
public final class OwnResolverDiffers extends Diagnosis {
  static final Rule RULE =
      Topic.of(SeenLookup.class, UntracedLookup.class)
          .rule("client-resolver-differs", OwnResolverDiffers::find);

  private OwnResolverDiffers(Draft draft) {
    super(draft);
  }

  private static List<OwnResolverDiffers> find(Context context) {
    List<OwnResolverDiffers> found = new ArrayList<>();
    for (PlaceView here : context.view().places()) {
      for (Sighting failure : here.sightings().where(OwnResolverDiffers::isOwnResolversDenial)) {
        SeenLookup seen = failure.seen();
        inHostsFile(here, seen)
            .or(() -> unsearched(here, seen))
            .map(draft -> draft.at(here.place()).about(seen.name()).explaining(seen.evidence()))
            .ifPresent(draft -> found.add(new OwnResolverDiffers(draft)));
      }
      if (found.stream().noneMatch(it -> it.place().equals(Optional.of(here.place())))) {
        otherServer(here).ifPresent(draft -> found.add(new OwnResolverDiffers(draft)));
      }
    }
    return found;
  }

  private static boolean isOwnResolversDenial(Sighting sighting) {
    return sighting.mayBeDenied()
        && (isBy(sighting.seen(), Client.NGINX) || isBy(sighting.seen(), Client.NODE));
  }

  private static boolean isBy(SeenLookup seen, Client client) {
    return seen.client().equals(Optional.of(client));
  }

  private static String asker(SeenLookup seen) {
    return isBy(seen, Client.NGINX) ? SeenLookup.NGINX_RESOLVER : "Node's dns.resolve";
  }

  private static String useLibc(SeenLookup seen) {
    return isBy(seen, Client.NGINX)
        ? "write the name without a variable, so that nginx asks the C library at start-up"
        : "call dns.lookup, which asks the C library";
  }

  private static Optional<Draft> inHostsFile(PlaceView here, SeenLookup seen) {
    return here.hostsFile().value().stream()
        .flatMap(hosts -> hosts.linesNaming(seen.domainName()).stream())
        .findFirst()
        .map(
            line ->
                Diagnosis.error(
                        "%s is in the hosts file, which %s does not read"
                            .formatted(seen.name(), asker(seen)))
                    .citing(line.names().get(0).span(), "other programs find it here")
                    .fix(useLibc(seen)));
  }

  private static Optional<Draft> unsearched(PlaceView here, SeenLookup seen) {
    DomainName name = seen.domainName();
    List<Located<DomainName>> search = here.searchList();
    // An engine's server knows its containers by their short names.
    boolean partial =
        name.labelCount() == 1
            ? here.place().kind() != Place.Kind.CONTAINER
            : name.absolute().endsWith(".svc.");
    Trace byLibc = here.trace(seen.name());
    boolean foundBySearch =
        byLibc.outcome() == Outcome.ANSWERED
            && !byLibc.queries().isEmpty()
            && !byLibc.queries().get(byLibc.queries().size() - 1).name().equals(name);
    if (search.isEmpty() || !(partial || foundBySearch)) {
      return Optional.empty();
    }
    DomainName full =
        foundBySearch
            ? byLibc.queries().get(byLibc.queries().size() - 1).name()
            : name.under(name.labelCount() == 1 ? search.get(0).value() : clusterDomainIn(search));
    Draft draft =
        Diagnosis.error(
                "%s uses no search list, so it asks for %s as it stands"
                    .formatted(asker(seen), seen.name()))
            .citing(search.get(0).span(), "other programs complete the name from this list")
            .fix("write the name in full, such as " + full)
            .fix(useLibc(seen));
    if (!foundBySearch && !resolvesForOthers(here, name)) {
      draft.toBeConfirmedBy(new Need("getent hosts " + Printable.shellWord(seen.name())));
    }
    return Optional.of(draft);
  }

  /** A pod's list has NAMESPACE.svc.DOMAIN, svc.DOMAIN and DOMAIN. */
  private static DomainName clusterDomainIn(List<Located<DomainName>> search) {
    return search.get(Math.min(2, search.size() - 1)).value();
  }

  private static boolean resolvesForOthers(PlaceView here, DomainName name) {
    return here.seen().anyMatch(seen -> worksForLibc(seen) && seen.domainName().equals(name));
  }

  private static boolean worksForLibc(SeenLookup seen) {
    return seen.client().isEmpty() && !seen.isFailure();
  }

  private static Optional<Draft> otherServer(PlaceView here) {
    List<Located<Endpoint>> named = Intermediaries.at(here).nginxResolvers();
    List<IpAddress> usual = Located.values(here.nameservers());
    if (named.isEmpty()
        || usual.isEmpty()
        || named.stream().anyMatch(it -> usual.contains(it.value().address()))) {
      return Optional.empty();
    }
    Located<Endpoint> server = named.get(0);
    List<Evidence> failures = new ArrayList<>(here.failures(seen -> isBy(seen, Client.NGINX)));
    here.place().all(UntracedLookup.class).stream()
        .filter(lookup -> lookup.program().equals(SeenLookup.NGINX_RESOLVER))
        .forEach(lookup -> failures.add(lookup.evidence()));
    List<Evidence> shown =
        here.seenLines(
            seen ->
                seen.isFailure()
                    && seen.server().equals(Optional.of(server.value()))
                    && resolvesForOthers(here, seen.domainName()));
    if (failures.isEmpty() && shown.isEmpty()) {
      return Optional.empty();
    }
    IpAddress own = usual.get(0);
    Draft draft =
        Diagnosis.draft(
                failures.isEmpty() ? Severity.WARNING : Severity.ERROR,
                "nginx asks %s, while other programs here ask %s".formatted(server.value(), own))
            .at(here.place())
            .citing(server.span(), "nginx takes its server from here, and not from resolv.conf")
            .citing(here.nameservers().get(0).span(), "the nameserver of other programs")
            .explaining(failures)
            .explaining(shown)
            .fix(
                Fix.of("set resolver to " + own)
                    .editing(
                        Edit.replace(
                            server.span(), own.isV6() ? "[" + own + "]" : own.toString())));
    if (shown.isEmpty() && !hasClosedPort(here)) {
      draft.toBeConfirmedBy(new Need("dig @" + server.value().address()));
    }
    return Optional.of(draft);
  }

  private static boolean hasClosedPort(PlaceView here) {
    return here.place().all(UntracedLookup.class).stream()
        .anyMatch(lookup -> lookup.result() == SeenLookup.Result.PORT_CLOSED);
  }
}
