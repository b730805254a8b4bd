package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolverFlag;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.Planner;
import dev.whydns.simulation.host.DnsReach;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.NameKinds;
import java.util.Comparator;
import java.util.EnumSet;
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
    Probes probes,
    ResolverSettings settings,
    DomainName name,
    Located<IpAddress> holder,
    Located<IpAddress> lacker,
    List<Evidence> proof,
    Optional<Need> doubt) {
  private static final int MOST_NAMES = 50;

  /** Every home network has one of these, whether or not anybody uses its names. */
  private static final Set<String> HANDED_OUT_BY_ROUTERS =
      Set.of("lan", "home", "local", "home.arpa");

  static Stream<SplitView> all(Context context) {
    return Probes.everywhere(context)
        .flatMap(
            probes ->
                probes
                    .settings()
                    .filter(settings -> settings.nameservers().size() > 1)
                    .flatMap(settings -> find(probes, settings))
                    .stream());
  }

  private static Optional<SplitView> find(Probes probes, ResolverSettings settings) {
    List<DomainName> search = Located.values(settings.search());
    Stream<DomainName> seen =
        probes
            .seen()
            .map(Probes::answeredAs)
            .flatMap(
                name -> name.labelCount() > 1 ? Stream.of(name) : search.stream().map(name::under));
    Stream<DomainName> planned =
        Planner.tracesFrom(probes.context(), probes.place())
            .flatMap(trace -> trace.queries().stream().map(Query::name));
    return Stream.concat(seen, planned)
        .distinct()
        .limit(MOST_NAMES)
        .flatMap(name -> compare(probes, settings, name))
        .min(Comparator.comparing(view -> view.doubt.isPresent()))
        .or(() -> suspect(probes, settings))
        .filter(view -> DnsReach.usesResolvConf(probes.place()) || !view.failures().isEmpty());
  }

  private static Stream<SplitView> compare(
      Probes probes, ResolverSettings settings, DomainName name) {
    return settings.nameservers().stream()
        .flatMap(
            holder ->
                Probes.answerIn(name, probes.ask(name, holder.value())).stream()
                    .flatMap(
                        answer ->
                            settings.nameservers().stream()
                                .filter(other -> !other.value().equals(holder.value()))
                                .flatMap(
                                    other ->
                                        compare(probes, settings, answer, holder, other)
                                            .stream())));
  }

  private static Optional<SplitView> compare(
      Probes probes,
      ResolverSettings settings,
      Probes.Answer answer,
      Located<IpAddress> holder,
      Located<IpAddress> other) {
    Trace reply = probes.ask(answer.name(), other.value());
    boolean inside = answer.addresses().stream().anyMatch(IpAddress::isPrivate);
    List<Evidence> proof =
        Stream.concat(answer.evidence().stream(), Probes.lastEvidence(reply).stream()).toList();
    if (reply.outcome() == Outcome.DENIED
        || (inside
            && reply.outcome() == Outcome.ANSWERED
            && reply.addresses().stream().noneMatch(IpAddress::isPrivate))) {
      return Optional.of(
          new SplitView(probes, settings, answer.name(), holder, other, proof, Optional.empty()));
    }
    // dig +short prints nothing for a denial, and so does not tell the model which kind it was.
    List<Evidence> blank =
        probes
            .seen()
            .filter(
                seen ->
                    seen.isDirect()
                        && seen.result() == SeenLookup.Result.FAILED
                        && seen.domainName().equals(answer.name())
                        && seen.server()
                            .map(Endpoint::address)
                            .orElse(settings.nameservers().get(0).value())
                            .equals(other.value()))
            .map(SeenLookup::evidence)
            .toList();
    if (!blank.isEmpty()) {
      return Optional.of(
          new SplitView(
              probes,
              settings,
              answer.name(),
              holder,
              other,
              Stream.concat(answer.evidence().stream(), blank.stream()).toList(),
              Optional.empty()));
    }
    SplitView view =
        new SplitView(
            probes,
            settings,
            answer.name(),
            holder,
            other,
            answer.evidence(),
            askFor(other, answer.name()));
    boolean open = reply.outcome() == Outcome.ASKS_UPSTREAM || reply.outcome() == Outcome.UNDECIDED;
    boolean outsider =
        isPublic(other.value())
            && !isPublic(holder.value())
            && (inside || NameKinds.looksPrivate(answer.name()));
    return Optional.of(view).filter(any -> open && (outsider || !view.failures().isEmpty()));
  }

  /**
   * With no reply shown, a private and a public server are suspect where private names are in use.
   */
  private static Optional<SplitView> suspect(Probes probes, ResolverSettings settings) {
    List<DomainName> search =
        Located.values(settings.search()).stream().filter(domain -> !domain.isRoot()).toList();
    Optional<DomainName> failed =
        probes
            .seen()
            .filter(
                seen ->
                    seen.isFailure()
                        && !seen.serverChosen()
                        && isDenial(seen)
                        && !probes.isOwnName(seen.domainName()))
            .map(SeenLookup::domainName)
            .flatMap(
                name ->
                    name.labelCount() == 1
                        ? search.stream().limit(1).map(name::under)
                        : Stream.of(name)
                            .filter(
                                any ->
                                    NameKinds.looksPrivate(name)
                                        || search.stream().anyMatch(name::isIn)))
            .findFirst();
    Optional<Located<DomainName>> domain =
        settings.search().stream()
            .filter(
                entry ->
                    NameKinds.looksPrivate(entry.value())
                        && !HANDED_OUT_BY_ROUTERS.contains(entry.value().toString()))
            .findFirst();
    List<Evidence> sign =
        domain.stream()
            .map(entry -> new Evidence(entry.span(), "private names are in use"))
            .toList();
    // A public IPv6 server beside a private one is usually the same home router.
    Optional<Located<IpAddress>> outside =
        settings.nameservers().stream()
            .filter(
                server ->
                    isPublic(server.value()) && (!server.value().isV6() || failed.isPresent()))
            .findFirst();
    return failed
        .or(() -> domain.map(Located::value))
        .flatMap(
            name ->
                outside.flatMap(
                    lacker ->
                        settings.nameservers().stream()
                            .filter(
                                server ->
                                    !isPublic(server.value())
                                        && !probes.ask(name, server.value()).outcome().isFailure()
                                        && probes.ask(name, lacker.value()).outcome()
                                            != Outcome.ANSWERED)
                            .findFirst()
                            .map(
                                holder ->
                                    new SplitView(
                                        probes,
                                        settings,
                                        name,
                                        holder,
                                        lacker,
                                        sign,
                                        askFor(failed.isPresent() ? holder : lacker, name)))));
  }

  boolean rotates() {
    return settings.has(ResolverFlag.ROTATE);
  }

  /** Returns the server that lacks the name and, if it is a public one, the others like it. */
  Stream<Located<IpAddress>> lackers() {
    boolean outsiders = isPublic(lacker.value()) && !isPublic(holder.value());
    return settings.nameservers().stream()
        .filter(server -> server.equals(lacker) || (outsiders && isPublic(server.value())));
  }

  boolean lackerComesFirst() {
    return settings.nameservers().indexOf(lacker) < settings.nameservers().indexOf(holder);
  }

  /**
   * Returns the lookups that were seen to be denied, and that may have gone to the wrong server.
   */
  List<Evidence> failures() {
    boolean anyMayGoThere = lackerComesFirst() || rotates() || probes.libc().musl();
    return probes
        .seen()
        .filter(
            seen ->
                isDenial(seen)
                    && !seen.serverChosen()
                    && (name.absolute().startsWith(seen.domainName().absolute())
                        || seen.domainName().isIn(name)))
        .filter(
            seen ->
                seen.server()
                    .map(server -> server.address().equals(lacker.value()))
                    .orElseGet(() -> anyMayGoThere && !probes.trace(seen).queries().isEmpty()))
        .map(SeenLookup::evidence)
        .toList();
  }

  /** Returns "A holds NAME and B does not". */
  String contrast() {
    return holder
        + (doubt.isPresent() ? " probably holds " : " holds ")
        + (Located.values(settings.search()).contains(name) ? "names under " : "")
        + name
        + " and "
        + lacker
        + " does not";
  }

  /** Adds what both diagnoses of a split view have in common. */
  Diagnosis.Draft support(Diagnosis.Draft draft) {
    doubt.ifPresent(draft::toBeConfirmedBy);
    return draft
        .at(probes.place())
        .citing(lacker.span(), "this server's denial is final")
        .citing(holder.span(), "this server is not asked after a denial")
        .citing(proof);
  }

  Fix routeByDomain() {
    return Fix.of(
            "list only a local resolver such as systemd-resolved or dnsmasq, and have it send the"
                + " private domain to "
                + holder)
        .costing("one more service to run");
  }

  private static boolean isDenial(SeenLookup seen) {
    return EnumSet.of(
            SeenLookup.Result.NXDOMAIN,
            SeenLookup.Result.NO_DATA,
            SeenLookup.Result.NOT_FOUND,
            SeenLookup.Result.FAILED)
        .contains(seen.result());
  }

  private static boolean isPublic(IpAddress server) {
    return !server.isPrivate() && !server.isSelf();
  }

  private static Optional<Need> askFor(Located<IpAddress> server, DomainName name) {
    return Optional.of(new Need("dig @" + server + " -q " + Printable.shellWord(name.absolute())));
  }
}
