package dev.whydns.rules.resolv;

import static java.util.Comparator.comparing;

import com.google.common.collect.Iterables;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.text.Printable;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Query;
import dev.whydns.trace.Trace;
import dev.whydns.view.DnsAnswer;
import dev.whydns.view.NameKinds;
import dev.whydns.view.PlaceView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the nameservers of one place that differ on a name. */
final class SplitViews {
  private static final int MOST_NAMES = 50;

  /** Every home network has one of these, whether or not anybody uses its names. */
  private static final Set<String> HANDED_OUT_BY_ROUTERS =
      Set.of("lan", "home", "local", "home.arpa");

  private SplitViews() {}

  /** Returns the best proven split of a place's servers. */
  static Optional<SplitView> at(PlaceView here) {
    List<Located<IpAddress>> servers = here.nameservers();
    if (servers.size() < 2) {
      return Optional.empty();
    }
    List<SplitView> found = new ArrayList<>();
    for (DomainName name : namesInUse(here)) {
      for (Located<IpAddress> holder : servers) {
        if (isLeftOpen(here, name, holder)
            || !Iterables.any(servers, other -> mayLack(here, name, holder, other))) {
          continue;
        }
        DnsAnswer.in(name, ask(here, name, holder))
            .ifPresent(
                answer ->
                    servers.forEach(
                        other -> compare(here, answer, holder, other).ifPresent(found::add)));
      }
    }
    return found.stream()
        .min(comparing(split -> split.doubt().isPresent()))
        .or(() -> suspect(here))
        .filter(split -> here.usesResolvConf() || !split.failures().isEmpty());
  }

  /** A reply that is not known counts only from an outsider, or beside a lookup that was seen. */
  private static boolean mayLack(
      PlaceView here, DomainName name, Located<IpAddress> holder, Located<IpAddress> other) {
    return !other.value().equals(holder.value())
        && (SplitView.isOutsider(other, holder)
            || !here.place().all(SeenLookup.class).isEmpty()
            || !isLeftOpen(here, name, other));
  }

  /** Spares a second trace where a planned one asked only this, and its reply is not known. */
  private static boolean isLeftOpen(PlaceView here, DomainName name, Located<IpAddress> server) {
    Endpoint asked = Endpoint.dns(server.value());
    return Iterables.any(
        here.plannedTraces(),
        trace ->
            trace.outcome() == Outcome.ASKS_UPSTREAM
                && trace.queries().contains(new Query(asked, name, RecordType.A))
                && Iterables.all(
                    trace.queries(),
                    query -> query.server().equals(asked) && query.name().equals(name)));
  }

  private static List<DomainName> namesInUse(PlaceView here) {
    List<DomainName> names = new ArrayList<>();
    for (DomainName name : here.seen().map(SeenLookup::answeredAs).toList()) {
      if (name.labelCount() > 1) {
        names.add(name);
      } else {
        here.searchList().forEach(domain -> names.add(name.under(domain.value())));
      }
    }
    here.plannedTraces()
        .forEach(trace -> trace.queries().forEach(query -> names.add(query.name())));
    return names.stream().distinct().limit(MOST_NAMES).toList();
  }

  private static Optional<SplitView> compare(
      PlaceView here, DnsAnswer answer, Located<IpAddress> holder, Located<IpAddress> other) {
    DomainName name = answer.name();
    if (other.value().equals(holder.value())) {
      return Optional.empty();
    }
    Trace reply = ask(here, name, other);
    boolean inside = answer.addresses().stream().anyMatch(IpAddress::isPrivate);
    boolean publicInstead =
        inside
            && reply.outcome() == Outcome.ANSWERED
            && reply.addresses().stream().noneMatch(IpAddress::isPrivate);
    boolean differs = publicInstead || reply.outcome() == Outcome.DENIED;
    List<Evidence> denial =
        differs ? reply.lastEvidence() : blankReplies(here, name, other.value());
    if (differs || !denial.isEmpty()) {
      List<Evidence> proof = Stream.concat(answer.evidence().stream(), denial.stream()).toList();
      return Optional.of(new SplitView(here, name, holder, other, proof, Optional.empty()));
    }
    SplitView split = new SplitView(here, name, holder, other, answer.evidence(), dig(other, name));
    boolean likely = split.lackerIsOutsider() && (inside || NameKinds.looksPrivate(name));
    return !reply.outcome().isKnown() && (likely || !split.failures().isEmpty())
        ? Optional.of(split)
        : Optional.empty();
  }

  /** dig +short prints nothing for a denial, so the model does not learn which kind it was. */
  private static List<Evidence> blankReplies(PlaceView here, DomainName name, IpAddress server) {
    IpAddress first = here.nameservers().get(0).value();
    return here.seenLines(
        seen ->
            seen.isDirect()
                && seen.result() == Result.FAILED
                && seen.domainName().equals(name)
                && seen.server().map(Endpoint::address).orElse(first).equals(server));
  }

  /**
   * With no reply shown, a private and a public server are suspect where private names are used.
   */
  private static Optional<SplitView> suspect(PlaceView here) {
    if (here.searchList().isEmpty() && here.place().all(SeenLookup.class).isEmpty()) {
      return Optional.empty();
    }
    Optional<DomainName> denied = deniedPrivateName(here);
    Optional<Located<DomainName>> domain =
        here.searchList().stream()
            .filter(entry -> NameKinds.looksPrivate(entry.value()))
            .filter(entry -> !HANDED_OUT_BY_ROUTERS.contains(entry.value().toString()))
            .findFirst();
    DomainName name = denied.or(() -> domain.map(Located::value)).orElse(null);
    // A public IPv6 server beside a private one is usually the same home router.
    Located<IpAddress> lacker =
        here.nameservers().stream()
            .filter(
                server ->
                    SplitView.isPublic(server) && (!server.value().isV6() || denied.isPresent()))
            .findFirst()
            .orElse(null);
    if (name == null || lacker == null || ask(here, name, lacker).outcome() == Outcome.ANSWERED) {
      return Optional.empty();
    }
    List<Evidence> sign =
        domain.stream()
            .map(entry -> new Evidence(entry.span(), "private names are in use"))
            .toList();
    for (Located<IpAddress> holder : here.nameservers()) {
      if (!SplitView.isPublic(holder) && !ask(here, name, holder).outcome().isFailure()) {
        Optional<Need> doubt = dig(denied.isPresent() ? holder : lacker, name);
        return Optional.of(new SplitView(here, name, holder, lacker, sign, doubt));
      }
    }
    return Optional.empty();
  }

  private static Optional<DomainName> deniedPrivateName(PlaceView here) {
    List<DomainName> search =
        Located.values(here.searchList()).stream().filter(domain -> !domain.isRoot()).toList();
    for (SeenLookup seen : here.seen().filter(SplitView::isDenied).toList()) {
      DomainName name = seen.domainName();
      if (here.isOwnName(name)) {
        continue;
      }
      if (name.labelCount() == 1 && !search.isEmpty()) {
        return Optional.of(name.under(search.get(0)));
      }
      if (name.labelCount() > 1
          && (NameKinds.looksPrivate(name) || search.stream().anyMatch(name::isIn))) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  private static Trace ask(PlaceView here, DomainName name, Located<IpAddress> server) {
    return here.ask(name, Endpoint.dns(server.value()));
  }

  private static Optional<Need> dig(Located<IpAddress> server, DomainName name) {
    return Optional.of(new Need("dig @" + server + " -q " + Printable.shellWord(name.absolute())));
  }
}
