package dev.whydns.rules.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.SampleNames;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.coredns.CoreDnsStep;
import dev.whydns.view.coredns.CoreDnsStep.NotRestored;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** {@code coredns-rewrite-answer-mismatch}: a rewritten question is answered under another name. */
public final class RewriteAnswerMismatch extends Diagnosis {
  static final Rule RULE =
      ServerTopics.COREFILE.rule("coredns-rewrite-answer-mismatch", RewriteAnswerMismatch::find);

  private final DomainName asked;
  private final DomainName answeredAs;

  private RewriteAnswerMismatch(View view, Trace trace, NotRestored step) {
    super(withFixes(describe(view, step).breaking(trace), step));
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

  private static Collection<RewriteAnswerMismatch> find(Context context) {
    View view = context.view();
    Map<Span, RewriteAnswerMismatch> byLine = new LinkedHashMap<>();
    for (Probing probing : Probing.eachCorefile(view)) {
      List<Trace> realFirst =
          probing.traces().stream()
              .filter(RewriteAnswerMismatch::mayHaveRecords)
              .sorted(Comparator.comparing(Probing::isOfSample))
              .toList();
      for (Trace trace : realFirst) {
        for (NotRestored step : trace.decisions(NotRestored.class).toList()) {
          byLine.computeIfAbsent(
              step.rule().span(), line -> new RewriteAnswerMismatch(view, trace, step));
        }
      }
    }
    return byLine.values();
  }

  /** A made-up name is denied where real ones are answered, unless a template denies them all. */
  private static boolean mayHaveRecords(Trace trace) {
    if (!trace.outcome().isFailure()) {
      return true;
    }
    return trace
            .decisions(CoreDnsStep.Rewritten.class)
            .anyMatch(step -> SampleNames.derivesFromSample(step.name()))
        && !trace.has(CoreDnsStep.Untaken.class)
        && trace
            .decisions(CoreDnsStep.Replied.class)
            .noneMatch(
                step -> step.plugin().name().is("template") && step.reply().outcome().isFailure());
  }

  private static Draft describe(View view, NotRestored step) {
    String asked = (SampleNames.isSample(step.asked()) ? "a name such as " : "") + step.asked();
    String message =
        "CoreDNS answers %s with records for %s, which glibc and other strict clients discard";
    Draft draft =
        Diagnosis.warning(message.formatted(asked, step.answeredAs()))
            .at(step.server().place())
            .citing(
                step.rule().head(),
                "this rewrites the question, and does not give the answer its name back");
    for (Directive line : step.rule().options()) {
      draft.citing(
          line.head(),
          line.name().is("answer") ? "this does not undo the change" : "this changes the name");
    }
    for (Sighting sighting : view.sightings()) {
      SeenLookup seen = sighting.seen();
      if (seen.domainName().equals(step.asked())
          && seen.answerName().equals(Optional.of(step.answeredAs()))) {
        draft.explaining(new Evidence(seen.span(), "the answer comes under " + step.answeredAs()));
      }
    }
    Word rule = step.rule().name();
    Predicate<Trace> affected =
        trace -> trace.decisions(NotRestored.class).anyMatch(own -> own.rule().name().equals(rule));
    return draft.explaining(new Probing(view, step.server()).failures(affected));
  }

  private static Draft withFixes(Draft draft, NotRestored step) {
    if (step.server().release().isAtLeast(1, 8, 4)) {
      return draft.fix(answerAuto(step.rule()));
    }
    String byHand =
        "write it as a 'name regex' rule in a block, with an 'answer name' line that turns %s back"
            + " into %s";
    return draft
        .fix(byHand.formatted(step.answeredAs(), step.asked()))
        .fix(Fix.of("add 'answer auto' to the rule").costing("it needs CoreDNS 1.8.4 or later"));
  }

  private static Fix answerAuto(Directive rule) {
    List<Word> words = rule.lines().stream().flatMap(List::stream).toList();
    for (int at = 0; at + 3 < words.size(); at++) {
      if (words.get(at).is("answer") && words.get(at + 1).is("name")) {
        Span old = words.get(at + 1).span().through(words.get(at + 3).span());
        return Fix.of("replace the 'answer name' rule with 'answer auto'")
            .editing(Edit.replace(old, "auto"));
      }
    }
    Fix fix = Fix.of("add 'answer auto' to the rule");
    return rule.options().isEmpty()
        ? fix.editing(Edit.insertAfter(rule.head(), " answer auto"))
        : fix.editing(CorefileEdits.addOption(rule, "answer auto"));
  }
}
