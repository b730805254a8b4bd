package dev.whydns.view.names;

import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.net.DomainName;
import dev.whydns.source.Severity;
import dev.whydns.trace.Lookup;
import dev.whydns.view.View;
import java.util.Optional;

/**
 * Judges a needed name by the DNS rules of policies, which refuse the names that they do not list.
 */
final class RefusedNames {
  private final View view;
  private final boolean anyListsNames;

  RefusedNames(View view) {
    this.view = view;
    this.anyListsNames =
        Cluster.of(view.snapshot()).all(NetworkPolicy.class).stream()
            .flatMap(policy -> policy.clauses(true).stream())
            .flatMap(clause -> clause.rules().stream())
            .anyMatch(rule -> !rule.names().isEmpty());
  }

  /**
   * Follows the name as written. A trace ends at the first reply that is not known, so the name
   * that should answer is followed too.
   */
  Optional<Flaw> judge(HostNeed need, Optional<DomainName> answering) {
    if (!anyListsNames || need.lookup().isEmpty()) {
      return Optional.empty();
    }
    Lookup written = need.lookup().get();
    Optional<Lookup> whole =
        answering.map(name -> Lookup.of(name.absolute()).from(need.pod().orElseThrow()));
    return whole
        .flatMap(lookup -> refusal(lookup, "it"))
        .or(() -> refusal(written, "it under a search domain, which ends the lookup"));
  }

  private Optional<Flaw> refusal(Lookup lookup, String what) {
    return PolicyVerdict.refusalIn(view.trace(lookup))
        .map(
            verdict -> {
              Flaw flaw =
                  Flaw.of(
                          NameFault.Kind.REFUSED,
                          Severity.ERROR,
                          "the DNS rules of " + verdict.policy() + " refuse " + what)
                      .citing(verdict.evidence());
              return verdict.otherPolicies().map(need -> flaw.unless(false, need)).orElse(flaw);
            });
  }
}
