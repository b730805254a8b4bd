package dev.whydns.rules.hosts;

import static java.util.Collections.disjoint;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsFile;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Prose;
import dev.whydns.view.DnsAnswer;
import dev.whydns.view.PlaceView;
import dev.whydns.view.step.Candidate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An entry of the hosts file contradicts what DNS is known to answer. */
public final class HostsOverridesDns extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_HOSTS_FILE
          .or(HostTopics.ANSWERS)
          .rule("hosts-overrides-dns", HostsOverridesDns::find);

  private static final int MOST_LINES = 30;

  private final DomainName name;
  private final List<IpAddress> dnsAddresses;

  private HostsOverridesDns(Draft draft, PlaceView here, DnsAnswer dns) {
    super(
        draft
            .at(here.place())
            .about(dns.name())
            .citing(dns.evidence())
            .fix(delete(here, dns.name())));
    this.name = dns.name();
    this.dnsAddresses = dns.addresses();
  }

  public DomainName name() {
    return name;
  }

  /** Returns what DNS answers for the name. */
  public List<IpAddress> dnsAddresses() {
    return dnsAddresses;
  }

  private static List<HostsOverridesDns> find(Context context) {
    List<HostsOverridesDns> found = new ArrayList<>();
    for (PlaceView here : context.view().origins()) {
      HostsFile hosts = here.hostsFile().value().orElse(null);
      if (hosts == null) {
        here.seen().forEach(seen -> suspect(here, seen).ifPresent(found::add));
      } else {
        answers(here, hosts).forEach(dns -> compare(here, hosts, dns).ifPresent(found::add));
      }
    }
    return found;
  }

  /** Returns the answers that dig was seen to get, then the model's for the names in the file. */
  private static Stream<DnsAnswer> answers(PlaceView here, HostsFile hosts) {
    Stream<DnsAnswer> shown =
        here.seen()
            .filter(seen -> seen.isDirect() && !seen.isFailure())
            .map(seen -> DnsAnswer.seenBy(seen).as(seen.domainName()));
    Stream<DnsAnswer> modelled =
        hosts
            .lines()
            .limit(MOST_LINES)
            .flatMap(line -> line.names().stream().limit(1))
            .map(word -> DomainName.of(word.text()))
            .filter(name -> name.labelCount() > 1 && !name.toString().startsWith("localhost"))
            .flatMap(name -> DnsAnswer.in(name, here.ask(name)).stream());
    return Stream.concat(shown, modelled);
  }

  private static Optional<HostsOverridesDns> compare(
      PlaceView here, HostsFile hosts, DnsAnswer dns) {
    String name = dns.name().toString();
    List<HostsEntry> entries = hosts.lookUp(name, here.hostsReader());
    List<IpAddress> addresses = entries.stream().map(entry -> entry.address().value()).toList();
    if (!dns.contradicts(addresses) || !here.trace(name).queries().isEmpty()) {
      return Optional.empty();
    }
    List<Evidence> symptoms =
        here.seenLines(
            seen ->
                !seen.isDirect()
                    && seen.domainName().equals(dns.name())
                    && !disjoint(seen.addresses(), addresses));
    // Debian maps the machine's own name to loopback, and block lists map names to 0.0.0.0.
    boolean meant =
        addresses.stream().allMatch(IpAddress::isUnspecified)
            || (here.isOwnName(dns.name()) && addresses.stream().allMatch(IpAddress::isLoopback));
    if (meant && symptoms.isEmpty()) {
      return Optional.empty();
    }
    return entries.stream()
        .filter(entry -> dns.contradicts(List.of(entry.address().value())))
        .findFirst()
        .map(entry -> new HostsOverridesDns(describe(entry, dns).explaining(symptoms), here, dns));
  }

  /** Public addresses vary, but a private one that dig does not get has another source. */
  private static Optional<HostsOverridesDns> suspect(PlaceView here, SeenLookup seen) {
    DomainName name = seen.domainName();
    boolean inside =
        seen.addresses().stream().allMatch(address -> address.isPrivate() || address.isSelf());
    boolean asTyped =
        seen.answerName().orElse(name).equals(name)
            && here.trace(seen).decisions(Candidate.class).noneMatch(Candidate::isFromSearchList);
    if (seen.isDirect() || !inside || !asTyped || here.isOwnName(name) || !here.usesResolvConf()) {
      return Optional.empty();
    }
    return DnsAnswer.in(name, here.ask(name))
        .filter(dns -> dns.contradicts(seen.addresses()))
        .map(dns -> new HostsOverridesDns(describe(seen, dns), here, dns));
  }

  private static Draft describe(HostsEntry entry, DnsAnswer dns) {
    String message = "programs get %s for %s from the hosts file, while DNS answers %s";
    return Diagnosis.warning(
            message.formatted(entry.address(), dns.name(), Prose.list(dns.addresses())))
        .citing(entry.span(), "this entry is used, and DNS is not asked");
  }

  private static Draft describe(SeenLookup seen, DnsAnswer dns) {
    String message = "%s gets %s for %s, probably from the hosts file, while DNS answers %s";
    String got = Prose.list(seen.addresses());
    return Diagnosis.warning(
            message.formatted(seen.program(), got, seen.name(), Prose.list(dns.addresses())))
        .citing(List.of(seen.evidence()))
        .explaining(seen.evidence())
        .toBeConfirmedBy(Need.file(FilePath.HOSTS));
  }

  private static Fix delete(PlaceView here, DomainName name) {
    return Fix.of("take " + name + " out of the hosts file, or correct its address")
        .editing(
            here.hostsFile()
                .value()
                .map(hosts -> HostsEdits.deleteName(hosts, name))
                .orElse(List.of()));
  }
}
