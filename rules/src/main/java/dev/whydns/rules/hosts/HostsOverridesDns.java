package dev.whydns.rules.hosts;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsReader;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.host.DnsReach;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.step.Candidate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code hosts-overrides-dns}: an entry of the hosts file contradicts what DNS is known to answer.
 */
public final class HostsOverridesDns extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "hosts-overrides-dns",
          context ->
              Probes.everywhere(context)
                  .flatMap(
                      probes ->
                          probes
                              .hostsFile()
                              .map(hosts -> check(probes, hosts))
                              .orElseGet(() -> suspect(probes))));

  private static final int MOST_LINES = 30;

  private final DomainName name;
  private final List<IpAddress> dnsAddresses;

  private HostsOverridesDns(Draft draft, DomainName name, List<IpAddress> dnsAddresses) {
    super(draft);
    this.name = name;
    this.dnsAddresses = dnsAddresses;
  }

  public DomainName name() {
    return name;
  }

  /** Returns what DNS answers for the name. */
  public List<IpAddress> dnsAddresses() {
    return dnsAddresses;
  }

  private static Stream<HostsOverridesDns> check(Probes probes, HostsFile hosts) {
    Stream<Probes.Answer> shown =
        probes
            .seen()
            .filter(seen -> seen.isDirect() && !seen.isFailure())
            .map(
                seen ->
                    new Probes.Answer(
                        seen.domainName(), seen.addresses(), List.of(seen.evidence())));
    Stream<Probes.Answer> modelled =
        hosts
            .lines()
            .limit(MOST_LINES)
            .flatMap(line -> line.names().stream().limit(1))
            .map(word -> DomainName.of(word.text()))
            .filter(name -> name.labelCount() > 1 && !name.toString().startsWith("localhost"))
            .flatMap(name -> Probes.answerIn(name, probes.ask(name)).stream());
    return Stream.concat(shown, modelled)
        .flatMap(answer -> compare(probes, hosts, answer).stream());
  }

  private static Optional<HostsOverridesDns> compare(
      Probes probes, HostsFile hosts, Probes.Answer dns) {
    String name = dns.name().toString();
    List<HostsEntry> entries =
        hosts.lookUp(name, probes.libc().musl() ? HostsReader.MUSL : HostsReader.GLIBC);
    List<IpAddress> addresses = entries.stream().map(entry -> entry.address().value()).toList();
    if (!dns.contradicts(addresses) || !probes.byLibc(name).queries().isEmpty()) {
      return Optional.empty();
    }
    List<Evidence> symptoms =
        probes
            .seen()
            .filter(
                seen ->
                    !seen.isDirect()
                        && seen.domainName().equals(dns.name())
                        && !Collections.disjoint(seen.addresses(), addresses))
            .map(SeenLookup::evidence)
            .toList();
    // Debian maps the machine's own name to loopback, and block lists map others to nowhere, on
    // purpose.
    boolean meant =
        (probes.isOwnName(dns.name()) && addresses.stream().allMatch(IpAddress::isLoopback))
            || addresses.stream().allMatch(IpAddress::isUnspecified);
    HostsEntry entry =
        entries.stream()
            .filter(one -> dns.contradicts(List.of(one.address().value())))
            .findFirst()
            .orElseThrow();
    Draft draft =
        Diagnosis.warning(
                "programs get "
                    + entry.address()
                    + " for "
                    + name
                    + " from the hosts file, while DNS answers "
                    + Prose.list(dns.addresses()))
            .at(probes.place())
            .about(name)
            .citing(entry.span(), "this entry is used, and DNS is not asked")
            .citing(dns.evidence())
            .explaining(symptoms)
            .fix(
                Fix.of("take " + name + " out of the hosts file, or correct its address")
                    .editing(HostsEdits.deleteName(hosts, dns.name())));
    return meant && symptoms.isEmpty()
        ? Optional.empty()
        : Optional.of(new HostsOverridesDns(draft, dns.name(), dns.addresses()));
  }

  /**
   * Public addresses differ from one reply to the next, but a private one that dig does not get
   * comes from elsewhere.
   */
  private static Stream<HostsOverridesDns> suspect(Probes probes) {
    return probes
        .seen()
        .filter(
            seen ->
                !seen.isDirect()
                    && DnsReach.usesResolvConf(probes.place())
                    && !probes.isOwnName(seen.domainName())
                    && seen.answerName().map(seen.domainName()::equals).orElse(true)
                    && seen.addresses().stream()
                        .allMatch(address -> address.isPrivate() || address.isSelf()))
        .flatMap(
            seen ->
                Probes.answerIn(seen.domainName(), probes.ask(seen.domainName()))
                    .filter(
                        dns ->
                            dns.contradicts(seen.addresses())
                                && probes
                                    .trace(seen)
                                    .decisions(Candidate.class)
                                    .noneMatch(Candidate::isFromSearchList))
                    .map(
                        dns ->
                            new HostsOverridesDns(
                                Diagnosis.warning(
                                        seen.program()
                                            + " gets "
                                            + Prose.list(seen.addresses())
                                            + " for "
                                            + seen.name()
                                            + ", probably from the hosts file, while DNS answers "
                                            + Prose.list(dns.addresses()))
                                    .at(probes.place())
                                    .about(dns.name())
                                    .citing(List.of(seen.evidence()))
                                    .citing(dns.evidence())
                                    .explaining(seen.evidence())
                                    .toBeConfirmedBy(Need.file(FilePath.HOSTS))
                                    .fix(
                                        "take "
                                            + dns.name()
                                            + " out of the hosts file, or correct its address"),
                                dns.name(),
                                dns.addresses()))
                    .stream());
  }
}
