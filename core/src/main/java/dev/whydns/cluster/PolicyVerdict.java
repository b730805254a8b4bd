package dev.whydns.cluster;

import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Decision;
import dev.whydns.trace.Trace;
import java.util.List;
import java.util.Optional;

/** NetworkPolicies stop a query, or may. */
public interface PolicyVerdict extends Decision {
  /** Why a query is stopped. */
  final class Ground {
    public static final Ground NOT_ALLOWED = new Ground("no rule allows the query");
    public static final Ground DENIED = new Ground("a rule denies the query");

    /** The query is answered with a refusal, since Cilium's DNS rules do not list its name. */
    public static final Ground NAME_REFUSED = new Ground("no DNS rule allows the name");

    private final String title;

    private Ground(String title) {
      this.title = title;
    }

    @Override
    public String toString() {
      return title;
    }
  }

  /** Returns the refusal by DNS rules that makes a lookup fail. */
  static Optional<PolicyVerdict> refusalIn(Trace trace) {
    return trace
        .decisions(PolicyVerdict.class)
        .filter(
            verdict ->
                verdict.ground() == Ground.NAME_REFUSED
                    && verdict.doubt().isEmpty()
                    && trace.outcome().isFailure())
        .findFirst();
  }

  Ground ground();

  /** Returns the command that lists the policies, if one that is not shown may allow the query. */
  Optional<Need> otherPolicies();

  /** Returns the policy to blame: of those that isolate the pod, one that nearly allows DNS. */
  ApiObject policy();

  /** Tells whether the policy isolates the sender, and not the server. */
  boolean isEgress();

  /** Tells whether the server is on the pod's own node, where no selector matches it. */
  boolean isServerOnNode();

  /** Returns the port on which the server gets the query. */
  int port();

  /**
   * Returns the rules that come near to allowing the query, then the lines that isolate the pod.
   */
  List<Evidence> evidence();

  /** Returns what would settle it, if it turns on something that is not shown. */
  Optional<Need> doubt();

  /** Returns what is assumed of a server that is not shown. */
  List<Assumption> assumptions();

  @Override
  default String describe() {
    return policy()
        + (isEgress() ? " isolates the pod" : " isolates the server")
        + (doubt().isPresent()
            ? ", and it is not known whether a rule allows the query"
            : ", and " + ground());
  }
}
