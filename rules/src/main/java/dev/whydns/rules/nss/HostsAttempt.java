package dev.whydns.rules.nss;

import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsLine;
import dev.whydns.hosts.HostsReader;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import dev.whydns.view.PlaceView;
import dev.whydns.view.step.SourceAsked;
import dev.whydns.view.step.Undecided;
import java.util.List;
import java.util.Optional;

/** One client's lookup of a name that the hosts file has an entry for. */
record HostsAttempt(
    PlaceView here,
    HostsFile hosts,
    Trace trace,
    HostsReader reader,
    HostsLine line,
    HostsEntry entry) {

  static Optional<HostsAttempt> of(PlaceView here, HostsFile hosts, Lookup lookup) {
    List<HostsLine> lines = hosts.linesNaming(DomainName.of(lookup.name()));
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    Trace trace = here.view().trace(lookup);
    boolean go = trace.client().equals(Client.GO) || trace.client().equals(Client.GO_CGO);
    HostsReader reader = go ? HostsReader.GO : here.hostsReader();
    return reader
        .read(lines.get(0))
        .filter(
            entry ->
                lookup.type().map(RecordType.holding(entry.address().value())::equals).orElse(true))
        .map(entry -> new HostsAttempt(here, hosts, trace, reader, lines.get(0), entry));
  }

  String name() {
    return trace.lookup().name();
  }

  /** Tells whether the client would match the name to the entry, if it read the file. */
  boolean matches() {
    return !hosts.lookUp(name(), reader).isEmpty();
  }

  /** Tells whether the trace fails or goes to DNS, and does not end with the file's address. */
  boolean missesEntry() {
    Optional<Need> resolvConf = Optional.of(Need.file(FilePath.RESOLV_CONF));
    boolean wentToDns =
        !trace.queries().isEmpty()
            || trace.decisions(Undecided.class).anyMatch(stop -> stop.need().equals(resolvConf));
    // systemd-resolved reads the hosts file too, so it may give the entry.
    boolean upToResolved =
        trace.outcome() == Outcome.UNDECIDED
            && !here.runs(Program.RESOLVED).is(false)
            && trace.decisions(SourceAsked.class).anyMatch(asked -> asked.source().is("resolve"));
    return (wentToDns || trace.outcome().isFailure())
        && lacksEntry(trace.addresses())
        && !upToResolved;
  }

  /** Returns this client's lookups of the name that failed, or got another address. */
  List<Evidence> symptoms() {
    return here.seenLines(
        seen ->
            isSameLookup(seen)
                && (seen.isFailure()
                    || (!seen.addresses().isEmpty() && lacksEntry(seen.addresses()))));
  }

  private boolean isSameLookup(SeenLookup seen) {
    return !seen.isDirect()
        && seen.name().equals(name())
        && here.trace(seen).client().equals(trace.client());
  }

  private boolean lacksEntry(List<IpAddress> got) {
    return hosts.linesNaming(DomainName.of(name())).stream()
        .flatMap(other -> reader.read(other).stream())
        .noneMatch(other -> got.contains(other.address().value()));
  }
}
