package dev.whydns.rules.resolv;

import static java.lang.String.format;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverFlag;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.trace.Client;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Two servers of one resolv.conf, of which one holds a name and the other does not.
 *
 * @param doubt what would settle it, where the input does not show both replies
 */
record SplitView(
    PlaceView here,
    DomainName name,
    Located<IpAddress> holder,
    Located<IpAddress> lacker,
    List<Evidence> proof,
    Optional<Need> doubt) {
  private static final Set<Result> DENIALS =
      Set.of(Result.NXDOMAIN, Result.NO_DATA, Result.NOT_FOUND, Result.FAILED);

  /** Returns the option rotate, if it is in effect. */
  Optional<Span> rotation() {
    return rotationAt(here);
  }

  static Optional<Span> rotationAt(PlaceView here) {
    return here.settings()
        .value()
        .filter(settings -> settings.has(ResolverFlag.ROTATE))
        .flatMap(settings -> settings.optionSpan("rotate"));
  }

  /** Returns the server that lacks the name and, if it is a public one, the others like it. */
  Stream<Located<IpAddress>> lackers() {
    return here.nameservers().stream()
        .filter(server -> server.equals(lacker) || (lackerIsOutsider() && isPublic(server)));
  }

  boolean lackerComesFirst() {
    return here.nameservers().indexOf(lacker) < here.nameservers().indexOf(holder);
  }

  boolean lackerIsOutsider() {
    return isOutsider(lacker, holder);
  }

  static boolean isOutsider(Located<IpAddress> lacker, Located<IpAddress> holder) {
    return isPublic(lacker) && !isPublic(holder);
  }

  /** Returns the lookups of the name that were denied, and may have gone to the wrong server. */
  List<Evidence> failures() {
    return here.seenLines(
        seen -> isDenied(seen) && isForName(seen.domainName()) && mayReachLacker(seen));
  }

  private boolean isForName(DomainName typed) {
    return name.absolute().startsWith(typed.absolute()) || typed.isIn(name);
  }

  private boolean mayReachLacker(SeenLookup seen) {
    if (seen.server().isPresent()) {
      return seen.server().get().address().equals(lacker.value());
    }
    boolean isAsked =
        lackerComesFirst() || rotation().isPresent() || here.libc().equals(Client.MUSL);
    return isAsked && !here.trace(seen).queries().isEmpty();
  }

  /** Returns "A holds NAME and B does not". */
  String contrast() {
    String holds = doubt.isPresent() ? "probably holds" : "holds";
    String what = (Located.values(here.searchList()).contains(name) ? "names under " : "") + name;
    return format("%s %s %s and %s does not", holder, holds, what, lacker);
  }

  /** Adds what both diagnoses of a split view have in common. */
  Diagnosis.Draft support(Diagnosis.Draft draft) {
    doubt.ifPresent(draft::toBeConfirmedBy);
    return draft
        .at(here.place())
        .citing(lacker.span(), "this server's denial is final")
        .citing(holder.span(), "this server is not asked after a denial")
        .citing(proof);
  }

  Fix routeByDomain() {
    String fix =
        "list only a local resolver such as systemd-resolved or dnsmasq, and have it send the"
            + " private domain to ";
    return Fix.of(fix + holder).costing("one more service to run");
  }

  static boolean isDenied(SeenLookup seen) {
    return DENIALS.contains(seen.result()) && !seen.serverChosen();
  }

  static boolean isPublic(Located<IpAddress> server) {
    return !server.value().isPrivate() && !server.value().isSelf();
  }
}
