package dev.whydns.rules.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.source.Span;
import dev.whydns.trace.Trace;
import dev.whydns.view.coredns.CoreDns;
import dev.whydns.view.coredns.CoreDnsStep.Forwarded;
import dev.whydns.view.coredns.PluginInterest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * {@code coredns-forward-shadowed}: a {@code forward} takes the names of a narrower one below it.
 */
public final class ForwardShadowed extends Diagnosis {
  static final Rule RULE =
      ServerTopics.COREFILE.rule("coredns-forward-shadowed", ForwardShadowed::find);

  private final DomainName zone;

  private ForwardShadowed(Draft draft, DomainName zone) {
    super(draft);
    this.zone = zone;
  }

  /** Returns the zone whose names go to the wrong servers. */
  public DomainName zone() {
    return zone;
  }

  private static List<ForwardShadowed> find(Context context) {
    List<ForwardShadowed> found = new ArrayList<>();
    for (Probing probing : Probing.eachCorefile(context.view())) {
      Set<Span> blamed = new HashSet<>();
      for (Trace trace : probing.ownTraces()) {
        Optional<Forwarded> taken = trace.decisions(Forwarded.class).findFirst();
        Optional<PluginInterest> shadowed =
            taken.flatMap(step -> shadowedBy(step, probing.server()));
        if (shadowed.isPresent() && blamed.add(shadowed.get().plugin().head())) {
          found.add(describe(probing, trace, taken.orElseThrow().plugin(), shadowed.get()));
        }
      }
    }
    return found;
  }

  private static Optional<PluginInterest> shadowedBy(Forwarded taken, CoreDns server) {
    Directive taker = taken.plugin();
    if (!taker.options("next").isEmpty()
        || !taker.options("next_on_nodata").isEmpty()
        || !taker.gaps().isEmpty()) {
      return Optional.empty();
    }
    List<Directive> siblings =
        CorefileEdits.blockOf(taker, server.corefile())
            .map(block -> block.directives("forward"))
            .orElse(List.of());
    return server.interests(taken.name(), RecordType.A).stream()
        .filter(later -> siblings.contains(taker) && siblings.contains(later.plugin()))
        .filter(later -> later.zone().labelCount() > taken.zone().labelCount())
        .findFirst();
  }

  private static ForwardShadowed describe(
      Probing probing, Trace trace, Directive taker, PluginInterest shadowed) {
    DomainName zone = shadowed.zone();
    List<Evidence> symptoms =
        probing.failures(
            other -> other.decisions(Forwarded.class).anyMatch(step -> step.name().isIn(zone)));
    String message =
        "CoreDNS never uses the forward for %s, because an earlier forward takes those names";
    String fix = "move the forward for %s above the other, or into a server block of its own";
    Draft draft =
        Diagnosis.draft(
                symptoms.isEmpty() ? Severity.WARNING : Severity.ERROR, message.formatted(zone))
            .at(probing.place())
            .about(zone)
            .citing(shadowed.plugin().head(), "no query gets this far")
            .citing(taker.head(), "the first forward that matches wins, not the closest")
            .breaking(trace)
            .explaining(symptoms)
            .fix(
                Fix.of(fix.formatted(zone))
                    .editing(CorefileEdits.moveAbove(shadowed.plugin(), taker)));
    return new ForwardShadowed(draft, zone);
  }
}
