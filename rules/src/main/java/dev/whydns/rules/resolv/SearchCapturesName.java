package dev.whydns.rules.resolv;

import static java.util.Collections.disjoint;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.DnsAnswer;
import dev.whydns.view.NameKinds;
import dev.whydns.view.cluster.ClusterView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A wildcard under a search domain answers before the intended name is tried. */
public final class SearchCapturesName extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_RESOLV_CONF
          .or(HostTopics.ANSWERS)
          .rule("resolv-search-captures-name", SearchCapturesName::find);

  private static final DomainName UNUSED_LABEL = DomainName.of("no-such-name-here");

  private final DomainName capturedAs;
  private final DomainName intended;

  private SearchCapturesName(Capture capture, Optional<DnsAnswer> real, DomainName intended) {
    super(mend(describe(capture, real, intended), capture, intended));
    this.capturedAs = capture.name;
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

  /** The answer that a name gets under a search domain. */
  private record Capture(
      SearchWalk walk, DomainName name, List<IpAddress> addresses, List<Evidence> evidence) {
    Located<DomainName> domain() {
      return walk.domainOf(name).orElseThrow();
    }

    /** Finds proof that another name under the domain gets the same address. */
    Optional<List<Evidence>> wildcard() {
      DomainName domain = domain().value();
      Stream<DnsAnswer> shown =
          walk.here()
              .seen()
              .filter(seen -> !seen.isFailure())
              .map(DnsAnswer::seenBy)
              .filter(other -> other.name().parent().isIn(domain) && !other.name().equals(name));
      return Stream.concat(walk.here().answer(UNUSED_LABEL.under(domain)).stream(), shown)
          .filter(other -> !disjoint(other.addresses(), addresses))
          .map(DnsAnswer::evidence)
          .findFirst();
    }

    /** Finds the answer that the search would get if it went on. */
    Optional<DnsAnswer> real() {
      return walk.after(name)
          .flatMap(later -> walk.here().answer(later).stream())
          .filter(answer -> walk.seen().filter(answer::isTakenFrom).isEmpty())
          .filter(answer -> !answer.name().isIn(domain().value()) || answer.contradicts(addresses))
          .findFirst();
    }
  }

  private static List<SearchCapturesName> find(Context context) {
    List<SearchCapturesName> found = new ArrayList<>();
    for (SearchWalk walk : SearchWalk.all(context)) {
      if (!walk.seenToFail()) {
        capture(walk).flatMap(SearchCapturesName::judge).ifPresent(found::add);
      }
    }
    return found;
  }

  private static Optional<Capture> capture(SearchWalk walk) {
    List<IpAddress> got = walk.seen().map(SeenLookup::addresses).orElse(List.of());
    Optional<DomainName> printed = walk.seen().map(SeenLookup::answeredAs);
    if (printed.flatMap(walk::domainOf).isPresent()) {
      return printed.map(name -> new Capture(walk, name, got, List.of()));
    }
    if (walk.asked().isEmpty() || walk.domainOf(walk.asked().get(0)).isEmpty()) {
      return Optional.empty();
    }
    // A program need not print the name that it found, but the wildcard's address gives it away.
    for (DomainName name : got.isEmpty() ? List.<DomainName>of() : walk.searched()) {
      Capture capture = new Capture(walk, name, got, List.of());
      if (capture.wildcard().isPresent()) {
        return Optional.of(capture);
      }
    }
    return walk.searched().stream()
        .flatMap(name -> walk.here().answer(name).stream())
        .findFirst()
        .filter(answer -> !answer.contradicts(got))
        .map(answer -> new Capture(walk, answer.name(), answer.addresses(), answer.evidence()));
  }

  private static Optional<SearchCapturesName> judge(Capture capture) {
    DomainName typed = capture.walk.name();
    // Nobody creates github.com.corp.example on purpose, though CoreDNS's autopath answers for it.
    boolean absurd =
        NameKinds.looksComplete(typed)
            && !ClusterView.of(capture.walk.here().view())
                .names()
                .isUnderServices(capture.domain().value());
    Optional<DnsAnswer> real = capture.real();
    boolean wrong = real.map(answer -> answer.contradicts(capture.addresses)).orElse(absurd);
    if (!wrong || (!absurd && capture.wildcard().isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        new SearchCapturesName(capture, real, real.map(DnsAnswer::name).orElse(typed)));
  }

  private static Draft describe(Capture capture, Optional<DnsAnswer> real, DomainName intended) {
    SearchWalk walk = capture.walk;
    String addresses = Prose.list(capture.addresses);
    String message =
        "%s resolves to %s, because a wildcard under the search domain %s answers for %s before %s"
            + " is tried";
    Draft draft =
        Diagnosis.error(
                message.formatted(walk.name(), addresses, capture.domain(), capture.name, intended))
            .citing(capture.domain().span(), "every name exists under this domain")
            .citing(capture.wildcard().orElse(capture.evidence));
    return walk.support(
        real.isPresent()
            ? draft.citing(real.get().evidence())
            : draft.toBeConfirmedBy(SearchWalk.dig(intended)));
  }

  private static Draft mend(Draft draft, Capture capture, DomainName intended) {
    SearchWalk walk = capture.walk;
    Located<DomainName> domain = capture.domain();
    if (intended.equals(walk.name())) {
      int dots = intended.labelCount() - 1;
      draft.fix(
          Fix.of("take " + domain + " off the search list")
              .editing(ResolvEdits.deleteValue(domain.span())));
      draft.fix(
          Fix.of("set options ndots:" + dots)
              .editing(ResolvEdits.setNdots(walk.here().place(), walk.settings(), dots))
              .costing(
                  "short names with that many dots are tried outside first, and musl does not"
                      + " search for them"));
    } else {
      draft.fix(
          Fix.of("move " + domain + " to the end of the search list, or take it off")
              .editing(ResolvEdits.searchLast(domain.span())));
    }
    return draft.fix(
        Fix.of("delete the wildcard record")
            .costing("the names that it serves need records of their own"));
  }
}
