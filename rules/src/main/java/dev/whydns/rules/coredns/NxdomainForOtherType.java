package dev.whydns.rules.coredns;

import static java.util.stream.Collectors.groupingBy;

import dev.whydns.coredns.Directive;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.Interest;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.Sighting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code coredns-nxdomain-for-other-type}: one type of a name gets an address and the other gets
 * NXDOMAIN, which says that the whole name does not exist.
 */
public final class NxdomainForOtherType extends Diagnosis {
  static final Rule RULE = Rule.of("coredns-nxdomain-for-other-type", NxdomainForOtherType::check);

  private final DomainName name;
  private final RecordType deniedType;

  private NxdomainForOtherType(Draft draft, DomainName name, RecordType deniedType) {
    super(draft);
    this.name = name;
    this.deniedType = deniedType;
  }

  /** Returns a name that is affected. It is made up if the fault concerns a whole zone. */
  public DomainName name() {
    return name;
  }

  public RecordType deniedType() {
    return deniedType;
  }

  private static Stream<NxdomainForOtherType> check(Context context) {
    Stream<NxdomainForOtherType> modelled =
        Probes.eachCorefile(context)
            .flatMap(
                server ->
                    Probes.traces(context, server)
                        .filter(trace -> trace.lookup().type().equals(Optional.of(RecordType.A)))
                        .flatMap(
                            v4 ->
                                compare(
                                    context,
                                    server,
                                    v4,
                                    context.trace(v4.lookup().ofType(RecordType.AAAA)))
                                    .stream()));
    List<NxdomainForOtherType> seen = seen(context).toList();
    return Probes.once(
        Stream.concat(
            seen.stream(),
            modelled.filter(
                found -> seen.stream().noneMatch(other -> other.name.equals(found.name)))),
        found -> found.evidence().get(0).span());
  }

  private static Optional<NxdomainForOtherType> compare(
      Context context, CoreDnsServer server, Trace v4, Trace v6) {
    DomainName name = DomainName.of(v4.lookup().name());
    // A template that denies one type speaks for every name in its zone, whoever holds the other.
    boolean blanket =
        v6.decisions(Verdict.Replied.class)
            .anyMatch(
                replied ->
                    replied.plugin().name().is("template")
                        && replied.plugin().arguments().get(1).is("AAAA"));
    boolean v6Denied =
        isNxdomain(v6) && (!v4.addresses().isEmpty() || (blanket && !v4.outcome().isFailure()));
    if (!v6Denied && !(isNxdomain(v4) && !v6.addresses().isEmpty())) {
      return Optional.empty();
    }
    Trace denied = v6Denied ? v6 : v4;
    RecordType type = v6Denied ? RecordType.AAAA : RecordType.A;
    Draft draft =
        draft(name, type).at(server.place()).breaking(denied).assuming(denied.assumptions());
    Optional<Step> template =
        denied
            .steps(Verdict.Replied.class)
            .filter(step -> ((Verdict.Replied) step.decision()).plugin().name().is("template"))
            .findFirst();
    template.ifPresent(
        step -> draft.citing(step.evidence().get(0).span(), "this replies NXDOMAIN to " + type));
    (v6Denied ? v4 : v6)
        .steps(Verdict.Replied.class)
        .limit(1)
        .forEach(
            step -> draft.citing(step.evidence().get(0).span(), "this gives the name an address"));
    Stream.concat(denied.steps(Verdict.Kept.class), denied.steps(Verdict.Forwarded.class))
        .forEach(
            step ->
                draft.citing(step.evidence().get(0).span(), type + " ends here, with NXDOMAIN"));
    denied.steps(Verdict.Replied.class).forEach(step -> draft.citing(step.evidence()));
    draft.explaining(
        Probes.failures(
            context, server, trace -> DomainName.of(trace.lookup().name()).equals(name)));
    return Optional.of(
        new NxdomainForOtherType(
            template.isPresent()
                ? draft.fix(noError(((Verdict.Replied) template.get().decision()).plugin()))
                : withFixes(draft, Optional.of(denied), name, type),
            name,
            type));
  }

  private static boolean isNxdomain(Trace trace) {
    return trace
            .decisions(Reply.class)
            .reduce((first, second) -> second)
            .filter(reply -> reply.is(Reply.Kind.NXDOMAIN))
            .isPresent()
        && trace.outcome() == Outcome.DENIED;
  }

  /** One reply to a question about an address, from a log or from dig. */
  private record Seen(
      Place place,
      Optional<Endpoint> server,
      DomainName name,
      RecordType type,
      boolean denied,
      Evidence evidence) {}

  private static Optional<Seen> replyIn(Sighting sighting) {
    SeenLookup seen = sighting.seen();
    // A search list may have led to another name than was typed.
    DomainName name =
        seen.answerName()
            .filter(full -> seen.type().isEmpty() || seen.isFailure())
            .orElse(seen.domainName());
    List<RecordType> families =
        seen.addresses().stream()
            .map(address -> address.isV6() ? RecordType.AAAA : RecordType.A)
            .distinct()
            .toList();
    return seen.type()
        .or(() -> families.stream().filter(only -> families.size() == 1).findFirst())
        .filter(
            type ->
                seen.isDirect()
                    && (!seen.isFailure() || seen.result() == SeenLookup.Result.NXDOMAIN))
        .map(
            type ->
                new Seen(
                    sighting.place(),
                    seen.server(),
                    name,
                    type,
                    seen.isFailure(),
                    seen.evidence()));
  }

  private static Stream<NxdomainForOtherType> seen(Context context) {
    Stream<Seen> logged =
        Logs.all(context, LogEntry.LoggedQuery.class).stream()
            .filter(line -> line.entry().isAnswered() || line.entry().isDenied())
            .map(
                line ->
                    new Seen(
                        line.place(),
                        Optional.empty(),
                        line.entry().name(),
                        line.entry().type(),
                        line.entry().isDenied(),
                        line.entry().evidence()));
    Stream<Seen> asked =
        context.view().sightings().stream().flatMap(sighting -> replyIn(sighting).stream());
    Map<List<Object>, List<Seen>> byName =
        Stream.concat(logged, asked)
            .filter(one -> one.type.isAddress())
            .collect(
                groupingBy(
                    one -> List.of(one.place, one.name), LinkedHashMap::new, Collectors.toList()));
    List<List<Seen>> split =
        byName.values().stream()
            .flatMap(
                replies ->
                    replies.stream()
                        .filter(Seen::denied)
                        .limit(1)
                        .flatMap(
                            denial ->
                                replies.stream()
                                    .filter(
                                        other ->
                                            !other.denied
                                                && !other.type.equals(denial.type)
                                                && (other.server.isEmpty()
                                                    || denial.server.isEmpty()
                                                    || other.server.equals(denial.server)))
                                    .limit(1)
                                    .map(answer -> List.of(denial, answer))))
            .toList();
    return Probes.once(split.stream(), pair -> pair.get(0).name.parent())
        .map(pair -> ofSeen(context, pair.get(0), pair.get(1)));
  }

  private static NxdomainForOtherType ofSeen(Context context, Seen denial, Seen answer) {
    Draft draft = draft(denial.name, denial.type).at(denial.place);
    Optional<CoreDnsServer> server = Logs.writer(context, denial.place);
    boolean byCoreDns = server.isPresent() || !denial.place.all(LogEntry.class).isEmpty();
    List<Directive> denying =
        server
            .flatMap(found -> found.probe(denial.name))
            .map(lookup -> context.trace(lookup.ofType(denial.type)))
            .stream()
            .flatMap(trace -> trace.decisions(Verdict.Replied.class))
            .filter(replied -> replied.reply().is(Reply.Kind.NXDOMAIN))
            .map(Verdict.Replied::plugin)
            .toList();
    denying.forEach(
        plugin -> draft.citing(plugin.head(), "this replies NXDOMAIN to " + denial.type));
    server.stream()
        .flatMap(found -> found.interests(Question.udp(denial.name, answer.type)))
        .filter(Interest::holds)
        .limit(1)
        .forEach(
            interest ->
                draft.citing(
                    interest.plugin().head(),
                    "this has the name's "
                        + answer.type
                        + " record, and lets "
                        + denial.type
                        + " pass"));
    draft
        .explaining(denial.evidence)
        .explaining(answer.evidence)
        .explaining(
            context
                .view()
                .sightings()
                .failures(
                    trace ->
                        trace.origin().equals(denial.place)
                            && DomainName.of(trace.lookup().name()).equals(denial.name)));
    if (!byCoreDns) {
      draft.fix(
          "make "
              + denial.server.map(Endpoint::toString).orElse("the server")
              + " give "
              + denial.type
              + " an empty reply; in dnsmasq, add local=/"
              + denial.name
              + "/");
      return new NxdomainForOtherType(draft, denial.name, denial.type);
    }
    server.ifPresent(
        found ->
            draft.explaining(
                Probes.failures(
                    context,
                    found,
                    trace -> DomainName.of(trace.lookup().name()).equals(denial.name))));
    return new NxdomainForOtherType(
        denying.isEmpty()
            ? withFixes(
                draft,
                server.flatMap(found -> found.probe(denial.name)).map(context::trace),
                denial.name,
                denial.type)
            : draft.fix(noError(denying.get(0))),
        denial.name,
        denial.type);
  }

  private static Draft draft(DomainName name, RecordType denied) {
    RecordType other = denied.equals(RecordType.A) ? RecordType.AAAA : RecordType.A;
    return Diagnosis.warning(
        "for "
            + Probes.spoken(name)
            + ", "
            + other
            + " gets an address and "
            + denied
            + " gets NXDOMAIN, so musl and caches take the name not to exist");
  }

  private static Fix noError(Directive template) {
    return Fix.of("change the template's rcode to NOERROR")
        .editing(
            template.options("rcode").stream()
                .flatMap(line -> line.arguments().stream())
                .flatMap(code -> Words.replace(code, "NOERROR").stream())
                .toList());
  }

  private static Draft withFixes(
      Draft draft, Optional<Trace> way, DomainName name, RecordType denied) {
    String template =
        "template IN " + denied + " " + (CoreDnsServer.isSample(name) ? name.parent() : name);
    List<Edit> edits =
        way.flatMap(trace -> trace.decisions(Verdict.BlockChosen.class).findFirst())
            .map(
                chosen ->
                    CorefileEdits.addPlugin(chosen.block(), template + " {\n\trcode NOERROR\n}"))
            .orElse(List.of());
    return draft
        .fix(
            Fix.of(
                    "give "
                        + denied
                        + " an empty reply: add '"
                        + template
                        + "' with 'rcode NOERROR' in its block")
                .editing(edits))
        .fix("add the name to the server that denies it");
  }
}
