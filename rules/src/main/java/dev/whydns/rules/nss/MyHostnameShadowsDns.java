package dev.whydns.rules.nss;

import static java.util.Collections.disjoint;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.nss.NssChain;
import dev.whydns.nss.NssSource;
import dev.whydns.nss.NssStatus;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.PlaceView;
import dev.whydns.view.step.SourceAsked;
import dev.whydns.view.step.SourceEnded;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code myhostname} answers for the machine's own name or address, and DNS says otherwise. */
public final class MyHostnameShadowsDns extends Diagnosis {
  static final Rule RULE =
      HostTopics.NSSWITCH.ruleAtEachOrigin(
          "nss-myhostname-shadows-dns", MyHostnameShadowsDns::find);

  private final String asked;

  private MyHostnameShadowsDns(PlaceView here, NssSource source, Conflict conflict) {
    super(mend(describe(here, source, conflict), here, source));
    this.asked = conflict.asked;
  }

  /** Returns the name or address, as it was typed, for which DNS is not asked. */
  public String asked() {
    return asked;
  }

  /** Two answers for one name or address, and the lines that show them. */
  private record Conflict(
      String asked,
      List<?> local,
      List<?> dns,
      List<Evidence> proof,
      Optional<SeenLookup> symptom) {}

  private static Optional<MyHostnameShadowsDns> find(PlaceView here) {
    NssSource source = here.hostsOrder().flatMap(order -> aheadOfDns(order.chain())).orElse(null);
    if (source == null) {
      return Optional.empty();
    }
    Stream<Optional<Conflict>> byName = LibcLookups.at(here).map(seen -> overName(here, seen));
    Stream<Optional<Conflict>> byAddress =
        here.place().all(SeenLookup.class).stream().map(seen -> overAddress(here, seen));
    return Stream.concat(byName, byAddress)
        .flatMap(Optional::stream)
        .filter(conflict -> isAnswered(here, conflict) || mayBeAnswered(here, conflict))
        .findFirst()
        .map(conflict -> new MyHostnameShadowsDns(here, source, conflict));
  }

  private static Optional<NssSource> aheadOfDns(NssChain chain) {
    Optional<NssSource> own = Optional.empty();
    for (NssSource source : chain.sources()) {
      if (source.is("dns") || (source.is("resolve") && own.isPresent())) {
        return own;
      }
      if (source.is("myhostname")) {
        own = Optional.of(source);
      }
    }
    return Optional.empty();
  }

  private static Optional<Conflict> overName(PlaceView here, SeenLookup seen) {
    if (seen.addresses().isEmpty() || !here.isOwnName(seen.domainName())) {
      return Optional.empty();
    }
    return Shadowing.answers(here, seen.domainName())
        .filter(dns -> !dns.isTakenFrom(seen))
        .findFirst()
        .filter(dns -> disjoint(dns.addresses(), seen.addresses()))
        .map(
            dns ->
                new Conflict(
                    seen.name(),
                    seen.addresses(),
                    dns.addresses(),
                    dns.evidence(),
                    Optional.of(seen)));
  }

  private static Optional<Conflict> overAddress(PlaceView here, SeenLookup dig) {
    if (!dig.isDirect() || IpAddress.parse(dig.name()).isEmpty() || dig.answerName().isEmpty()) {
      return Optional.empty();
    }
    DomainName inDns = dig.answerName().get();
    Optional<SeenLookup> shown =
        LibcLookups.at(here).filter(seen -> seen.name().equals(dig.name())).findFirst();
    // The short form of the same name is the stock behaviour, and counts only if a lookup shows it.
    Optional<DomainName> local =
        shown.isPresent()
            ? shown.get().answerName()
            : here.trace(dig.name()).names().stream()
                .filter(own -> !inDns.absolute().startsWith(own.absolute()))
                .findFirst();
    return local
        .filter(own -> !own.equals(inDns))
        .map(
            own ->
                new Conflict(
                    dig.name(), List.of(own), List.of(inDns), List.of(dig.evidence()), shown));
  }

  private static boolean isAnswered(PlaceView here, Conflict conflict) {
    return here.trace(conflict.asked)
        .decisions(SourceEnded.class)
        .anyMatch(ended -> ended.source().is("myhostname") && ended.status() == NssStatus.SUCCESS);
  }

  /** An address that a program was seen to get a name for may be the machine's own. */
  private static boolean mayBeAnswered(PlaceView here, Conflict conflict) {
    if (here.addresses().isKnown()
        || IpAddress.parse(conflict.asked).isEmpty()
        || conflict.symptom.isEmpty()) {
      return false;
    }
    boolean mayPassResolve = here.runs(Program.RESOLVED).isUnknown();
    return here.trace(conflict.asked)
        .decisions(SourceAsked.class)
        .map(SourceAsked::source)
        .anyMatch(source -> source.is("myhostname") || (source.is("resolve") && mayPassResolve));
  }

  private static Draft describe(PlaceView here, NssSource source, Conflict conflict) {
    String message = "myhostname answers %s for %s before DNS is asked, which would answer %s";
    Draft draft =
        Diagnosis.warning(
                message.formatted(
                    Prose.list(conflict.local), conflict.asked, Prose.list(conflict.dns)))
            .at(here.place())
            .citing(source.span(), "this source answers for the machine itself")
            .citing(conflict.proof);
    conflict.symptom.ifPresent(seen -> draft.explaining(seen.evidence()));
    return isAnswered(here, conflict) ? draft : draft.restingOn(here.addresses());
  }

  private static Draft mend(Draft draft, PlaceView here, NssSource source) {
    return draft
        .fix(
            Fix.of("move myhostname to the end of the hosts line")
                .costing("lookups of the machine's own name wait for DNS")
                .editing(HostsLineEdits.moveLast(here, source)))
        .fix("put the machine's address and full name in /etc/hosts");
  }
}
