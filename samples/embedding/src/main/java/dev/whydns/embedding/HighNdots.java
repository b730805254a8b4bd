package dev.whydns.embedding;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Rule;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.view.cluster.ClusterView;
import dev.whydns.view.cluster.PodView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** No pod has an effective {@code ndots} above 2. */
record HighNdots() implements Rule {
  private static final int MOST = 2;

  @Override
  public DiagnosisId id() {
    return DiagnosisId.of("high-ndots");
  }

  @Override
  public Stream<Diagnosis> check(Context context) {
    List<Diagnosis> found = new ArrayList<>();
    for (PodView pod : ClusterView.of(context.view()).pods()) {
      Optional<ResolverSettings> settings = context.require(pod.resolver());
      if (settings.isPresent() && settings.get().ndots() > MOST) {
        found.add(describe(pod, settings.get()));
      }
    }
    return found.stream();
  }

  private static Diagnosis describe(PodView pod, ResolverSettings settings) {
    return Diagnosis.warning(pod + " has ndots:" + settings.ndots())
        .at(pod.place())
        .citing(settings.optionSpan("ndots").orElseThrow(), "ndots comes from here")
        .restingOn(pod.resolver())
        .fix("set ndots to " + MOST + " in the pod's dnsConfig")
        .build();
  }
}
