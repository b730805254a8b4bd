package dev.whydns.view.names;

import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import java.util.List;
import java.util.Optional;

/** What is wrong with one needed name. See {@link NameFault} for the parts. */
record Flaw(
    NameFault.Kind kind,
    Severity severity,
    String cause,
    List<DomainName> meant,
    List<Evidence> evidence,
    Optional<Need> doubt) {

  static Flaw of(NameFault.Kind kind, Severity severity, String cause) {
    return new Flaw(kind, severity, cause, List.of(), List.of(), Optional.empty());
  }

  Flaw meaning(List<DomainName> names) {
    return new Flaw(kind, severity, cause, names, evidence, doubt);
  }

  Flaw citing(List<Evidence> lines) {
    return new Flaw(kind, severity, cause, meant, lines, doubt);
  }

  /** Makes this a suspicion, unless it is proven. */
  Flaw unless(boolean proven, Need need) {
    return new Flaw(kind, severity, cause, meant, evidence, proven ? doubt : Optional.of(need));
  }
}
