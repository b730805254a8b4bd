package dev.whydns.embedding;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import dev.whydns.view.Exit;
import dev.whydns.view.Reach;
import java.util.stream.Stream;

/** No name under a zone can reach a server outside a range, fail-over included. */
record UnapprovedResolver(DomainName zone, Cidr approved) implements Rule {
  @Override
  public DiagnosisId id() {
    return DiagnosisId.of("unapproved-resolver");
  }

  @Override
  public Stream<Diagnosis> check(Context context) {
    Reach reach = context.view().reach(zone);
    reach.gaps().forEach(context::unchecked);
    return reach.exits().stream()
        .filter(exit -> !approved.contains(exit.server().address()))
        .map(this::describe);
  }

  private Diagnosis describe(Exit exit) {
    String names = zone.isRoot() ? "lookups" : "names under " + zone;
    return Diagnosis.error(names + " can reach " + exit.server() + ", which is not approved")
        .at(exit.sender())
        .citing(exit.evidence())
        .assuming(exit.assumptions())
        .fix("use a resolver in " + approved)
        .build();
  }
}
