package dev.whydns.simulation.policy;

import dev.whydns.cluster.ApiObject;
import dev.whydns.cluster.PolicyVerdict;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import java.util.List;
import java.util.Optional;

/** See {@link PolicyVerdict} for the parts. */
record Stop(
    ApiObject policy,
    Ground ground,
    boolean isEgress,
    boolean isServerOnNode,
    int port,
    List<Evidence> evidence,
    Optional<Need> doubt,
    Optional<Need> otherPolicies,
    List<Assumption> assumptions)
    implements PolicyVerdict {}
