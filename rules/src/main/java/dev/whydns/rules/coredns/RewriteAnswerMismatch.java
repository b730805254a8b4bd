package dev.whydns.rules.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.simulation.coredns.CoreDnsServer;
import dev.whydns.simulation.coredns.Verdict;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import dev.whydns.trace.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code coredns-rewrite-answer-mismatch}: a rewritten question is answered under another name. */
public final class RewriteAnswerMismatch extends Diagnosis {
  static final Rule RULE = Rule.of("coredns-rewrite-answer-mismatch", RewriteAnswerMismatch::check);

  private final DomainName asked;
  private final DomainName answeredAs;

  private RewriteAnswerMismatch(Draft draft, Verdict.NotRestored step) {
    super(draft);
    this.asked = step.asked();
    this.answeredAs = step.answeredAs();
  }

  /** Returns a name that the rule matches: one from the input, or else one that is made up. */
  public DomainName asked() {
    return asked;
  }

  /** Returns the owner of the records that come back for {@link #asked}. */
  public DomainName answeredAs() {
    return answeredAs;
  }

  private static Stream<RewriteAnswerMismatch> check(Context context) {
    return Probes.once(
            Probes.eachCorefile(context)
                .flatMap(
                    server ->
                        Probes.traces(context, server)
                            .filter(RewriteAnswerMismatch::mayHaveRecords)
                            .sorted(
                                Comparator.comparing(
                                    trace ->
                                        CoreDnsServer.isSample(
                                            DomainName.of(trace.lookup().name()))))
                            .flatMap(
                                trace ->
                                    trace
                                        .decisions(Verdict.NotRestored.class)
                                        .map(step -> Map.entry(trace, step)))),
            found -> found.getValue().rule().span())
        .map(found -> diagnose(context, found.getKey(), found.getValue()));
  }

  /** A made-up name is denied where real ones are answered, unless a template denies them all. */
  private static boolean mayHaveRecords(Trace trace) {
    boolean madeUp =
        trace
            .decisions(Verdict.Rewritten.class)
            .anyMatch(step -> step.to().name().toString().contains(CoreDnsServer.SAMPLE_LABEL));
    boolean blocked =
        trace
            .decisions(Verdict.Replied.class)
            .anyMatch(
                step ->
                    step.plugin().name().is("template")
                        && step.reply().records().isEmpty()
                        && !step.reply().isUnknown());
    return !trace.outcome().isFailure()
        || (madeUp && !blocked && trace.steps(Verdict.Untaken.class).findAny().isEmpty());
  }

  private static RewriteAnswerMismatch diagnose(
      Context context, Trace trace, Verdict.NotRestored step) {
    CoreDnsServer server = step.server();
    Predicate<Trace> affected =
        other ->
            other
                .decisions(Verdict.NotRestored.class)
                .anyMatch(own -> own.rule().name().equals(step.rule().name()));
    List<Evidence> shown =
        context.view().sightings().stream()
            .filter(
                sighting ->
                    sighting.seen().answerName().equals(Optional.of(step.answeredAs()))
                        && sighting.seen().domainName().equals(step.asked()))
            .map(
                sighting ->
                    new Evidence(
                        sighting.seen().span(), "the answer comes under " + step.answeredAs()))
            .toList();
    Draft draft =
        Diagnosis.warning(
                "CoreDNS answers "
                    + (CoreDnsServer.isSample(step.asked()) ? "a name such as " : "")
                    + step.asked()
                    + " with records for "
                    + step.answeredAs()
                    + ", which glibc and other strict clients discard")
            .at(server.place())
            .citing(
                step.rule().head(),
                "this rewrites the question, and does not give the answer its name back")
            .breaking(trace)
            .explaining(shown)
            .explaining(Probes.failures(context, server, affected));
    step.rule()
        .options()
        .forEach(
            line ->
                draft.citing(
                    line.head(),
                    line.name().is("answer")
                        ? "this does not undo the change"
                        : "this changes the name"));
    if (server.instance().release().isAtLeast(1, 8, 4)) {
      draft.fix(answerAuto(step.rule()));
    } else {
      draft
          .fix(
              "write it as a 'name regex' rule in a block, with an 'answer name' line that turns "
                  + step.answeredAs()
                  + " back into "
                  + step.asked())
          .fix(Fix.of("add 'answer auto' to the rule").costing("it needs CoreDNS 1.8.4 or later"));
    }
    return new RewriteAnswerMismatch(draft, step);
  }

  private static Fix answerAuto(Directive rule) {
    List<Word> words = rule.lines().stream().flatMap(List::stream).toList();
    for (int at = 0; at + 3 < words.size(); at++) {
      if (words.get(at).is("answer") && words.get(at + 1).is("name")) {
        return Fix.of("replace the 'answer name' rule with 'answer auto'")
            .editing(
                Edit.replace(words.get(at + 1).span().through(words.get(at + 3).span()), "auto"));
      }
    }
    return Fix.of("add 'answer auto' to the rule")
        .editing(
            rule.options().isEmpty()
                ? List.of(Edit.insertAfter(rule.head(), " answer auto"))
                : CorefileEdits.addOption(rule, "answer auto"));
  }
}
