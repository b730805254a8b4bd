package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsLine;
import dev.whydns.hosts.HostsReader;
import dev.whydns.machine.Activity;
import dev.whydns.machine.Inode;
import dev.whydns.machine.Release;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.nss.NssChain;
import dev.whydns.nss.NssLine;
import dev.whydns.nss.NsswitchConf;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.simulation.host.DnsReach;
import dev.whydns.simulation.host.Probes;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.SourceAsked;
import dev.whydns.view.step.Undecided;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * {@code nss-hosts-file-bypassed}: a client does not use the entries of the hosts file, or not
 * first.
 */
public final class HostsFileBypassed extends Diagnosis {
  static final Rule RULE =
      Rule.of(
          "nss-hosts-file-bypassed",
          context ->
              Probes.everywhere(context)
                  .flatMap(
                      probes ->
                          probes
                              .hostsFile()
                              .map(hosts -> check(probes, hosts))
                              .orElseGet(() -> missesLocalhost(probes).stream())));

  private static final int MOST_LINES = 30;
  private static final Pattern STOCK_NAME =
      Pattern.compile("localhost.*|ip6-.*|ipv6-.*|broadcasthost|[0-9a-f]{12}");

  private final Client client;
  private final Optional<HostsLine> line;

  private HostsFileBypassed(Draft draft, Client client, Optional<HostsLine> line) {
    super(draft);
    this.client = client;
    this.line = line;
  }

  public Client client() {
    return client;
  }

  /** Returns one of the lines that the client passes over, if the file is shown. */
  public Optional<HostsLine> line() {
    return line;
  }

  private static Stream<HostsFileBypassed> check(Probes probes, HostsFile hosts) {
    Stream<Lookup> seen =
        probes
            .seen()
            .filter(lookup -> !lookup.isDirect() && !lookup.serverChosen())
            .map(lookup -> lookup.asLookup(probes.place()));
    Stream<Lookup> written =
        hosts
            .lines()
            .limit(MOST_LINES)
            .flatMap(line -> line.names().stream().limit(1))
            .map(Word::text)
            .filter(
                name ->
                    !STOCK_NAME.matcher(name).matches() && !probes.isOwnName(DomainName.of(name)))
            .map(name -> Lookup.of(name).from(probes.place()))
            .flatMap(
                lookup ->
                    Release.of(probes.place(), Program.GO).isPresent()
                        ? Stream.of(lookup, lookup.by(Client.GO))
                        : Stream.of(lookup));
    Set<Client> reported = new HashSet<>();
    return Stream.concat(seen, written)
        .flatMap(
            lookup ->
                hosts.linesNaming(DomainName.of(lookup.name())).stream()
                    .limit(1)
                    .flatMap(
                        line ->
                            judge(probes, hosts, probes.context().trace(lookup), line).stream()))
        .filter(found -> reported.add(found.client));
  }

  private static Optional<HostsFileBypassed> judge(
      Probes probes, HostsFile hosts, Trace trace, HostsLine line) {
    String name = trace.lookup().name();
    boolean go = trace.client().equals(Client.GO) || trace.client().equals(Client.GO_CGO);
    HostsReader reader =
        go ? HostsReader.GO : probes.libc().musl() ? HostsReader.MUSL : HostsReader.GLIBC;
    Optional<HostsEntry> entry = reader.read(line);
    if (entry.isEmpty()
        || trace
            .lookup()
            .type()
            .filter(type -> !type.equals(RecordType.holding(entry.get().address().value())))
            .isPresent()) {
      return Optional.empty();
    }
    List<IpAddress> addresses =
        hosts.linesNaming(DomainName.of(name)).stream()
            .flatMap(other -> reader.read(other).stream())
            .map(other -> other.address().value())
            .toList();
    List<Evidence> symptoms =
        probes
            .seen()
            .filter(
                seen ->
                    !seen.isDirect()
                        && seen.name().equals(name)
                        && probes.trace(seen).client().equals(trace.client())
                        && (seen.isFailure()
                            || (!seen.addresses().isEmpty()
                                && Collections.disjoint(seen.addresses(), addresses))))
            .map(SeenLookup::evidence)
            .toList();
    Fact<NsswitchConf> nsswitch = probes.place().file(FilePath.NSSWITCH_CONF, NsswitchConf.class);
    boolean matches = !hosts.lookUp(name, reader).isEmpty();
    boolean wentToDns =
        !trace.queries().isEmpty()
            || trace
                .decisions(Undecided.class)
                .anyMatch(stop -> stop.need().equals(Optional.of(Need.file(FilePath.RESOLV_CONF))));
    // systemd-resolved reads the hosts file too, so the entry may come back by way of DNS.
    boolean passedOver =
        (wentToDns || trace.outcome().isFailure())
            && Collections.disjoint(trace.addresses(), addresses)
            && trace
                .decisions(SourceAsked.class)
                .noneMatch(
                    asked ->
                        asked.source().is("resolve")
                            && !Activity.of(probes.place(), Program.RESOLVED).is(false)
                            && trace.outcome() == Outcome.UNDECIDED);
    // Where the order, or the release of Go, is not shown, the model assumes the harmless one.
    boolean oldGo = go && nsswitch.isAbsent() && Release.of(probes.place(), Program.GO).isEmpty();
    boolean suspected =
        !passedOver
            && !symptoms.isEmpty()
            && (oldGo || (nsswitch.isUnknown() && reader != HostsReader.MUSL));
    boolean fileRejected =
        DnsReach.chainAt(probes.place()).flatMap(NssChain::loadFailure).isPresent();
    if ((!passedOver && !suspected) || (!matches && symptoms.isEmpty()) || fileRejected) {
      return Optional.empty();
    }
    String who = go ? "Go's resolver" : reader.toString();
    Draft draft =
        forbidden(probes.place())
            .map(inode -> unreadable(name, inode))
            .orElseGet(() -> matches ? wrongOrder(who, name, nsswitch) : noMatch(who, name, line));
    draft
        .at(probes.place())
        .about(who)
        .citing(entry.get().span(), "this entry is passed over")
        .explaining(symptoms);
    if (go) {
      Release.of(probes.place(), Program.GO)
          .ifPresent(
              release ->
                  draft.citing(
                      release.span(),
                      "before 1.16, Go asks DNS first unless nsswitch.conf says otherwise"));
    }
    if (suspected) {
      draft.toBeConfirmedBy(
          oldGo ? Assumption.CURRENT_GO.settledBy() : Need.file(FilePath.NSSWITCH_CONF));
    }
    return Optional.of(new HostsFileBypassed(draft, trace.client(), Optional.of(line)));
  }

  /**
   * Every hosts file has localhost, so a program that fails to find it has not gone by the file.
   */
  private static Optional<HostsFileBypassed> missesLocalhost(Probes probes) {
    Place place = probes.place();
    return probes
        .seen()
        .filter(
            seen ->
                seen.isFailure()
                    && !seen.isDirect()
                    && seen.name().equals("localhost")
                    && place.file(FilePath.HOSTS).isUnknown()
                    && (forbidden(place).isPresent()
                        || DnsReach.chainAt(place)
                            .filter(
                                chain ->
                                    place.file(FilePath.NSSWITCH_CONF).isKnown()
                                        && chain.sources().stream()
                                            .limit(1)
                                            .anyMatch(source -> source.is("files")))
                            .isEmpty()))
        .findFirst()
        .map(
            seen -> {
              Client client = probes.trace(seen).client();
              Fact<NsswitchConf> nsswitch = place.file(FilePath.NSSWITCH_CONF, NsswitchConf.class);
              Draft draft =
                  forbidden(place)
                      .map(inode -> unreadable(seen.name(), inode))
                      .orElseGet(
                          () ->
                              wrongOrder(seen.program(), seen.name(), nsswitch)
                                  .toBeConfirmedBy(Need.file(FilePath.HOSTS)));
              nsswitch
                  .need()
                  .filter(need -> forbidden(place).isEmpty())
                  .ifPresent(draft::toBeConfirmedBy);
              return new HostsFileBypassed(
                  draft.at(place).about(client).explaining(seen.evidence()),
                  client,
                  Optional.empty());
            });
  }

  private static Optional<Inode> forbidden(Place place) {
    return Inode.at(place, FilePath.HOSTS)
        .filter(inode -> inode.target().isEmpty() && !inode.worldReadable());
  }

  private static Draft wrongOrder(String who, String name, Fact<NsswitchConf> nsswitch) {
    Optional<NssLine> order =
        nsswitch.value().stream()
            .flatMap(conf -> conf.lines("hosts").stream())
            .reduce((earlier, later) -> later);
    boolean never =
        order
            .filter(line -> line.sources().stream().noneMatch(source -> source.is("files")))
            .isPresent();
    String because =
        nsswitch.isAbsent()
            ? ", because there is no nsswitch.conf"
            : nsswitch.isKnown() && order.isEmpty()
                ? ", because nsswitch.conf has no hosts line"
                : "";
    Draft draft =
        Diagnosis.warning(
            who
                + (never
                    ? " never reads the hosts file, so its entry for " + name + " has no effect"
                    : " asks DNS for " + name + " before it reads the hosts file")
                + because);
    order.ifPresent(
        line ->
            draft.citing(
                line.span(),
                never ? "files is not among the sources" : "files does not come first"));
    return draft
        .citing(nsswitch.evidence())
        .fix(
            order.isPresent()
                ? Fix.of("put files first on the hosts line")
                    .editing(HostsLineEdits.filesFirst(order.get()))
                : Fix.of("put the line 'hosts: files dns' in /etc/nsswitch.conf")
                    .editing(
                        nsswitch.value().stream()
                            .map(conf -> Edit.append(conf.source(), "hosts: files dns"))
                            .toList()));
  }

  private static Draft noMatch(String who, String name, HostsLine line) {
    boolean unended = line.span().end() == line.span().source().text().length();
    return Diagnosis.warning(
            who
                + " does not match "
                + name
                + " to its entry in the hosts file, because it compares the letters' case or the"
                + " final dot too, or wants a blank after the name")
        .fix(
            Fix.of(
                    "add "
                        + name
                        + ", spelt just so, to the entry, and end the line with a line feed")
                .editing(Edit.insertAfter(line.span(), " " + name + (unended ? "\n" : ""))));
  }

  private static Draft unreadable(String name, Inode inode) {
    return Diagnosis.warning(
            "ordinary users cannot read the hosts file, so their programs miss its entry for "
                + name)
        .citing(inode.span(), "others have no permission to read it")
        .fix("run chmod 644 /etc/hosts");
  }
}
