package dev.whydns.rules.coredns;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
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
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.SampleNames;
import dev.whydns.view.View;
import dev.whydns.view.coredns.CoreDns;
import dev.whydns.view.coredns.CoreDnsStep;
import dev.whydns.view.coredns.CoreDnsStep.Replied;
import dev.whydns.view.coredns.PluginInterest;
import dev.whydns.view.programs.Servers;
import dev.whydns.view.step.ServerReply;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * {@code coredns-nxdomain-for-other-type}: one type of a name gets an address and the other gets
 * NXDOMAIN, which says that the whole name does not exist.
 */
public final class NxdomainForOtherType extends Diagnosis {
  static final Rule RULE =
      ServerTopics.COREDNS
          .or(HostTopics.SEEN_LOOKUPS)
          .rule("coredns-nxdomain-for-other-type", NxdomainForOtherType::find);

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

  private static List<NxdomainForOtherType> find(Context context) {
    View view = context.view();
    List<NxdomainForOtherType> found = new ArrayList<>();
    AddressReply.splits(view)
        .forEach(split -> found.add(fromReplies(view, split.denial(), split.answer())));
    Set<DomainName> seen = found.stream().map(NxdomainForOtherType::name).collect(toSet());
    for (Probing probing : Probing.eachCorefile(view)) {
      for (Trace v4 : probing.traces()) {
        if (v4.lookup().type().equals(Optional.of(RecordType.A))
            && !seen.contains(Probing.nameOf(v4))) {
          compare(probing, v4, view.trace(v4.lookup().ofType(RecordType.AAAA)))
              .ifPresent(found::add);
        }
      }
    }
    Set<Span> blamed = new HashSet<>();
    return found.stream().filter(one -> blamed.add(one.evidence().get(0).span())).toList();
  }

  private static Optional<NxdomainForOtherType> compare(Probing probing, Trace v4, Trace v6) {
    // A template that denies one type speaks for every name in its zone, whoever holds the other.
    boolean blanket = template(v6).filter(line -> line.arguments().get(1).is("AAAA")).isPresent();
    if (isNxdomain(v6) && (!v4.addresses().isEmpty() || (blanket && !v4.outcome().isFailure()))) {
      return Optional.of(fromModel(probing, v6, v4));
    }
    if (isNxdomain(v4) && !v6.addresses().isEmpty()) {
      return Optional.of(fromModel(probing, v4, v6));
    }
    return Optional.empty();
  }

  private static boolean isNxdomain(Trace trace) {
    return trace.outcome() == Outcome.DENIED
        && Streams.findLast(trace.decisions(ServerReply.class))
            .filter(ServerReply::isNxdomain)
            .isPresent();
  }

  private static Optional<Directive> template(Trace trace) {
    return trace
        .decisions(Replied.class)
        .map(Replied::plugin)
        .filter(line -> line.name().is("template"))
        .findFirst();
  }

  private static NxdomainForOtherType fromModel(Probing probing, Trace denied, Trace answered) {
    DomainName name = Probing.nameOf(denied);
    RecordType type = denied.lookup().type().orElseThrow();
    Optional<Directive> template = template(denied);
    Draft draft =
        describe(name, type).at(probing.place()).breaking(denied).assuming(denied.assumptions());
    template.ifPresent(line -> draft.citing(line.head(), "this replies NXDOMAIN to " + type));
    cite(draft, answered.steps(Replied.class).limit(1), "this gives the name an address");
    cite(draft, denied.steps(CoreDnsStep.Kept.class), type + " ends here, with NXDOMAIN");
    cite(draft, denied.steps(CoreDnsStep.Forwarded.class), type + " ends here, with NXDOMAIN");
    denied.steps(Replied.class).forEach(step -> draft.citing(step.evidence()));
    draft.explaining(probing.failures(trace -> Probing.nameOf(trace).equals(name)));
    fixes(template, Optional.of(denied), name, type).forEach(draft::fix);
    return new NxdomainForOtherType(draft, name, type);
  }

  private static void cite(Draft draft, Stream<Step> steps, String note) {
    steps.forEach(step -> draft.citing(step.evidence().get(0).span(), note));
  }

  private static NxdomainForOtherType fromReplies(
      View view, AddressReply denial, AddressReply answer) {
    DomainName name = denial.name();
    RecordType type = denial.type();
    Predicate<Trace> ofName = trace -> Probing.nameOf(trace).equals(name);
    Draft draft =
        describe(name, type)
            .at(denial.place())
            .explaining(denial.evidence())
            .explaining(answer.evidence())
            .explaining(view.at(denial.place()).sightings().failures(ofName));
    Optional<CoreDns> writer = Servers.of(view).writerOfLog(denial.place());
    if (writer.isPresent()) {
      Probing probing = new Probing(view, writer.get());
      blameCorefile(draft.explaining(probing.failures(ofName)), probing, name, type);
    } else if (!denial.place().all(LogEntry.class).isEmpty()) {
      fixes(Optional.empty(), Optional.empty(), name, type).forEach(draft::fix);
    } else {
      String server = denial.server().map(Endpoint::toString).orElse("the server");
      draft.fix(
          "make %s give %s an empty reply; in dnsmasq, add local=/%s/"
              .formatted(server, type, name));
    }
    return new NxdomainForOtherType(draft, name, type);
  }

  private static void blameCorefile(
      Draft draft, Probing probing, DomainName name, RecordType denied) {
    List<Directive> denying =
        probing.ask(name, denied).stream()
            .flatMap(trace -> trace.decisions(Replied.class))
            .filter(step -> step.reply().isNxdomain())
            .map(Replied::plugin)
            .toList();
    denying.forEach(plugin -> draft.citing(plugin.head(), "this replies NXDOMAIN to " + denied));
    String note =
        "this has the name's %s record, and lets %s pass".formatted(other(denied), denied);
    probing.server().interests(name, other(denied)).stream()
        .filter(PluginInterest::holds)
        .findFirst()
        .ifPresent(holder -> draft.citing(holder.plugin().head(), note));
    fixes(denying.stream().findFirst(), probing.ask(name), name, denied).forEach(draft::fix);
  }

  private static RecordType other(RecordType type) {
    return type.equals(RecordType.A) ? RecordType.AAAA : RecordType.A;
  }

  private static Draft describe(DomainName name, RecordType denied) {
    String message =
        "for %s, %s gets an address and %s gets NXDOMAIN, so musl and caches take the name not to"
            + " exist";
    return Diagnosis.warning(message.formatted(Probing.spoken(name), other(denied), denied));
  }

  /**
   * Corrects the template that denies the type, or else adds one to the block on the name's way.
   */
  private static List<Fix> fixes(
      Optional<Directive> template, Optional<Trace> way, DomainName name, RecordType denied) {
    if (template.isPresent()) {
      List<Edit> edits =
          template.get().options("rcode").stream()
              .flatMap(line -> line.arguments().stream())
              .flatMap(code -> Words.replace(code, "NOERROR").stream())
              .toList();
      return List.of(Fix.of("change the template's rcode to NOERROR").editing(edits));
    }
    String line =
        "template IN " + denied + " " + (SampleNames.isSample(name) ? name.parent() : name);
    List<Edit> edits =
        way.flatMap(trace -> trace.decisions(CoreDnsStep.BlockChosen.class).findFirst())
            .map(chosen -> CorefileEdits.addPlugin(chosen.block(), line + " {\n\trcode NOERROR\n}"))
            .orElse(List.of());
    String title = "give %s an empty reply: add '%s' with 'rcode NOERROR' in its block";
    return List.of(
        Fix.of(title.formatted(denied, line)).editing(edits),
        Fix.of("add the name to the server that denies it"));
  }
}
