package dev.whydns.rules.hosts;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.host.Probes;
import dev.whydns.source.Severity;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.view.step.HostsMatch;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code hosts-unseen-by-dns-tools}: dig or nslookup fails for a name that only the hosts file has.
 */
public final class OnlyInHostsFile extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "hosts-unseen-by-dns-tools",
          context -> Probes.everywhere(context).flatMap(OnlyInHostsFile::check));

  private final DomainName name;

  private OnlyInHostsFile(Draft draft, DomainName name) {
    super(draft);
    this.name = name;
  }

  public DomainName name() {
    return name;
  }

  private static Stream<OnlyInHostsFile> check(Probes probes) {
    return probes
        .seen()
        .filter(
            seen ->
                seen.isDirect()
                    && seen.result() == SeenLookup.Result.NXDOMAIN
                    && !seen.type().equals(Optional.of(RecordType.AAAA))
                    && !probes.isOwnName(seen.domainName()))
        .filter(
            seen ->
                probes.hostsFile().isPresent()
                    && probes
                        .seen()
                        .noneMatch(
                            other ->
                                other.domainName().equals(seen.domainName())
                                    && other.isDirect() != other.isFailure()))
        .flatMap(
            seen ->
                probes
                    .byLibc(seen.name())
                    .steps(HostsMatch.class)
                    .limit(1)
                    .map(
                        match ->
                            new OnlyInHostsFile(
                                Diagnosis.draft(
                                        Severity.INFO,
                                        seen.program()
                                            + " asks only DNS, so it misses the entry for "
                                            + seen.name()
                                            + " that other programs take from the hosts file")
                                    .at(probes.place())
                                    .about(seen.domainName())
                                    .citing(match.evidence())
                                    .explaining(seen.evidence())
                                    .fix(
                                        "test the name as programs see it: getent ahosts "
                                            + Printable.shellWord(seen.name()))
                                    .fix(
                                        "add the name to DNS, if containers or other machines need"
                                            + " it"),
                                seen.domainName())));
  }
}
