package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import dev.whydns.view.NameKinds;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * {@code resolv-search-captures-name}: a wildcard under a search domain answers before the intended
 * name is tried.
 */
public final class SearchCapturesName extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "resolv-search-captures-name",
          context ->
              SearchWalk.all(context)
                  .filter(walk -> !walk.seenToFail())
                  .flatMap(walk -> captured(walk).flatMap(answer -> check(walk, answer)).stream()));

  private static final DomainName UNUSED_LABEL = DomainName.of("no-such-name-here");

  private final DomainName capturedAs;
  private final DomainName intended;

  private SearchCapturesName(Draft draft, DomainName capturedAs, DomainName intended) {
    super(draft);
    this.capturedAs = capturedAs;
    this.intended = intended;
  }

  /** Returns the name that the wildcard answers for. */
  public DomainName capturedAs() {
    return capturedAs;
  }

  /** Returns the name that is never asked for. */
  public DomainName intended() {
    return intended;
  }

  /** Returns the answer that the name gets under a search domain, as seen or else as predicted. */
  private static Optional<Probes.Answer> captured(SearchWalk walk) {
    Optional<Probes.Answer> shown =
        walk.seen()
            .filter(seen -> walk.domainOf(Probes.answeredAs(seen)).isPresent())
            .map(seen -> new Probes.Answer(Probes.answeredAs(seen), seen.addresses(), List.of()));
    boolean searches = !walk.asked().isEmpty() && walk.domainOf(walk.asked().get(0)).isPresent();
    // A program need not print the name that was found; its address is then that of another name in
    // the domain.
    Supplier<Optional<Probes.Answer>> byAddress =
        () ->
            walk.seen()
                .flatMap(
                    seen ->
                        walk.searchCandidates()
                            .filter(name -> searches)
                            .map(name -> new Probes.Answer(name, seen.addresses(), List.of()))
                            .filter(
                                answer ->
                                    wildcard(
                                            walk,
                                            walk.domainOf(answer.name()).orElseThrow().value(),
                                            answer)
                                        .isPresent())
                            .findFirst());
    return shown
        .or(byAddress)
        .or(
            () ->
                walk.searchCandidates()
                    .filter(name -> searches)
                    .flatMap(name -> walk.probes().answer(name).stream())
                    .findFirst()
                    .filter(
                        answer ->
                            walk.seen()
                                .filter(seen -> answer.contradicts(seen.addresses()))
                                .isEmpty()));
  }

  private static Optional<SearchCapturesName> check(SearchWalk walk, Probes.Answer captured) {
    Probes probes = walk.probes();
    Located<DomainName> domain = walk.domainOf(captured.name()).orElseThrow();
    Optional<List<Evidence>> wildcard = wildcard(walk, domain.value(), captured);
    Optional<Probes.Answer> real =
        walk.after(captured.name())
            .flatMap(name -> probes.answer(name).stream())
            .filter(answer -> walk.seen().filter(answer::isTakenFrom).isEmpty())
            .filter(
                answer ->
                    !answer.name().isIn(domain.value()) || answer.contradicts(captured.addresses()))
            .findFirst();
    // Nobody creates github.com.corp.example on purpose. CoreDNS's autopath answers such names, but
    // rightly.
    boolean absurd =
        NameKinds.looksComplete(walk.name()) && !domain.value().labels().contains("svc");
    if (real.map(answer -> !answer.contradicts(captured.addresses())).orElse(!absurd)
        || (wildcard.isEmpty() && !absurd)) {
      return Optional.empty();
    }
    DomainName intended = real.map(Probes.Answer::name).orElse(walk.name());
    Draft draft =
        Diagnosis.error(
                walk.name()
                    + " resolves to "
                    + Prose.list(captured.addresses())
                    + ", because a wildcard under the search domain "
                    + domain
                    + " answers for "
                    + captured.name()
                    + " before "
                    + intended
                    + " is tried")
            .citing(domain.span(), "every name exists under this domain")
            .citing(wildcard.orElse(captured.evidence()));
    real.ifPresentOrElse(
        answer -> draft.citing(answer.evidence()),
        () ->
            draft.toBeConfirmedBy(new Need("dig -q " + Printable.shellWord(intended.absolute()))));
    walk.support(draft)
        .fix(
            intended.equals(walk.name())
                ? Fix.of("take " + domain + " off the search list")
                    .editing(ResolvEdits.deleteValue(domain.span()))
                : Fix.of("move " + domain + " to the end of the search list, or take it off")
                    .editing(ResolvEdits.searchLast(domain.span())));
    if (intended.equals(walk.name())) {
      draft.fix(
          Fix.of("set options ndots:" + (intended.labelCount() - 1))
              .editing(
                  ResolvEdits.setNdots(probes.place(), walk.settings(), intended.labelCount() - 1))
              .costing(
                  "short names with that many dots are tried outside first, and musl does not"
                      + " search for them"));
    }
    return Optional.of(
        new SearchCapturesName(
            draft.fix(
                Fix.of("delete the wildcard record")
                    .costing("the names that it serves need records of their own")),
            captured.name(),
            intended));
  }

  /** Finds proof that other names under the domain get the same address. */
  private static Optional<List<Evidence>> wildcard(
      SearchWalk walk, DomainName domain, Probes.Answer captured) {
    Stream<Probes.Answer> shown =
        walk.probes()
            .seen()
            .filter(seen -> !seen.isFailure())
            .map(
                seen ->
                    new Probes.Answer(
                        Probes.answeredAs(seen), seen.addresses(), List.of(seen.evidence())))
            .filter(
                answer ->
                    answer.name().isIn(domain)
                        && !answer.name().equals(domain)
                        && !answer.name().equals(captured.name()));
    return Stream.concat(walk.probes().answer(UNUSED_LABEL.under(domain)).stream(), shown)
        .filter(answer -> !Collections.disjoint(answer.addresses(), captured.addresses()))
        .map(Probes.Answer::evidence)
        .findFirst();
  }
}
