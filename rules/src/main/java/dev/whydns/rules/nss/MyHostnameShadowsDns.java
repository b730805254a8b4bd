package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.machine.Activity;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.nss.NssChain;
import dev.whydns.nss.NssSource;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.simulation.client.OwnNameAnswered;
import dev.whydns.simulation.host.DnsReach;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.SourceAsked;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code nss-myhostname-shadows-dns}: {@code myhostname} answers for the machine's own name or
 * address, and DNS says otherwise.
 */
public final class MyHostnameShadowsDns extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "nss-myhostname-shadows-dns",
          context -> Probes.everywhere(context).flatMap(probes -> check(probes).stream()));

  private final String asked;

  private MyHostnameShadowsDns(Draft draft, String asked) {
    super(draft);
    this.asked = asked;
  }

  /** Returns the name or address, as it was typed, for which DNS is not asked. */
  public String asked() {
    return asked;
  }

  /** Two accounts of one name or address, and the lines that show them. */
  private record Conflict(
      String asked, String local, String dns, List<Evidence> proof, List<Evidence> symptoms) {}

  private static Optional<MyHostnameShadowsDns> check(Probes probes) {
    List<NssSource> sources =
        DnsReach.chainAt(probes.place()).map(NssChain::sources).orElse(List.of());
    return sources.stream()
        .takeWhile(source -> !source.is("dns"))
        .filter(source -> source.is("myhostname"))
        .findFirst()
        .filter(
            source ->
                sources.subList(sources.indexOf(source), sources.size()).stream()
                    .anyMatch(later -> later.is("dns") || later.is("resolve")))
        .flatMap(
            source ->
                Stream.concat(forward(probes), reverse(probes))
                    .filter(conflict -> reaches(probes, source, conflict))
                    .findFirst()
                    .map(conflict -> describe(probes, source, conflict)));
  }

  private static Stream<Conflict> forward(Probes probes) {
    List<DomainName> search =
        probes.settings().map(settings -> Located.values(settings.search())).orElse(List.of());
    return LibcLookups.at(probes.place())
        .filter(seen -> !seen.isFailure() && probes.isOwnName(seen.domainName()))
        .flatMap(
            seen ->
                Stream.concat(
                        Stream.of(seen.domainName()), search.stream().map(seen.domainName()::under))
                    .flatMap(name -> probes.answer(name).stream())
                    .filter(dns -> !dns.isTakenFrom(seen))
                    .limit(1)
                    .filter(
                        dns ->
                            !seen.addresses().isEmpty()
                                && Collections.disjoint(dns.addresses(), seen.addresses()))
                    .map(
                        dns ->
                            new Conflict(
                                seen.name(),
                                Prose.list(seen.addresses()),
                                Prose.list(dns.addresses()),
                                dns.evidence(),
                                List.of(seen.evidence()))));
  }

  private static Stream<Conflict> reverse(Probes probes) {
    return probes.place().all(SeenLookup.class).stream()
        .filter(seen -> seen.isDirect() && IpAddress.parse(seen.name()).isPresent())
        .flatMap(
            dig ->
                dig.answerName().stream()
                    .flatMap(
                        inDns -> {
                          Optional<SeenLookup> shown =
                              LibcLookups.at(probes.place())
                                  .filter(seen -> seen.name().equals(dig.name()))
                                  .findFirst();
                          // Unless a lookup shows the loss, the short form of the same name is the
                          // stock behaviour.
                          Optional<DomainName> local =
                              shown.isPresent()
                                  ? shown.get().answerName()
                                  : probes.byLibc(dig.name()).names().stream()
                                      .filter(own -> !inDns.absolute().startsWith(own.absolute()))
                                      .findFirst();
                          return local.filter(own -> !own.equals(inDns)).stream()
                              .map(
                                  own ->
                                      new Conflict(
                                          dig.name(),
                                          own.toString(),
                                          inDns.toString(),
                                          List.of(dig.evidence()),
                                          shown.map(SeenLookup::evidence).stream().toList()));
                        }));
  }

  private static boolean reaches(Probes probes, NssSource source, Conflict conflict) {
    Trace trace = probes.byLibc(conflict.asked);
    boolean ownAddressUnknown =
        AddressTable.of(probes.place()).isEmpty()
            && IpAddress.parse(conflict.asked).isPresent()
            && !conflict.symptoms.isEmpty();
    return trace.steps(OwnNameAnswered.class).findAny().isPresent()
        || (ownAddressUnknown
            && trace
                .decisions(SourceAsked.class)
                .anyMatch(
                    asked ->
                        asked.source().equals(source)
                            || (asked.source().is("resolve")
                                && Activity.of(probes.place(), Program.RESOLVED).isUnknown())));
  }

  private static MyHostnameShadowsDns describe(Probes probes, NssSource source, Conflict conflict) {
    Draft draft =
        Diagnosis.warning(
                "myhostname answers "
                    + conflict.local
                    + " for "
                    + conflict.asked
                    + " before DNS is asked, which would answer "
                    + conflict.dns)
            .at(probes.place())
            .citing(source.span(), "this source answers for the machine itself")
            .citing(conflict.proof)
            .explaining(conflict.symptoms)
            .fix(
                Fix.of("move myhostname to the end of the hosts line")
                    .costing("lookups of the machine's own name wait for DNS")
                    .editing(HostsLineEdits.moveLast(probes.place(), source)))
            .fix("put the machine's address and full name in /etc/hosts");
    if (probes.byLibc(conflict.asked).steps(OwnNameAnswered.class).findAny().isEmpty()) {
      draft.toBeConfirmedBy(AddressTable.COMMAND);
    }
    return new MyHostnameShadowsDns(draft, conflict.asked);
  }
}
