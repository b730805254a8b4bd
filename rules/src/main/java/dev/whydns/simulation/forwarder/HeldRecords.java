package dev.whydns.simulation.forwarder;

import dev.whydns.forwarder.HeldNames;
import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsReader;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The records that a forwarder holds by name, those of its hosts files among them. */
final class HeldRecords {
  private final Place place;
  private final HeldNames held;
  private final List<HostsFile> files = new ArrayList<>();

  HeldRecords(ForwarderServer server) {
    place = server.place();
    held = server.settings().held();
    if (held.readsEtcHosts()) {
      EffectiveFiles.hostsFile(server.snapshot(), place).value().ifPresent(files::add);
    }
    files.addAll(held.hostsFiles());
  }

  List<Located<DnsRecord>> at(DomainName name) {
    List<Located<DnsRecord>> found = new ArrayList<>(held.records().get(name));
    Optional<IpAddress> reversed = name.reversedAddress();
    if (reversed.isPresent()) {
      return found.isEmpty() ? pointerTo(reversed.get()).stream().toList() : found;
    }
    for (HostsFile file : files) {
      List<HostsEntry> entries =
          new ArrayList<>(file.lookUp(name.toString(), HostsReader.DNS_SERVER));
      if (name.labelCount() > 1 && !held.domains().isEmpty()) {
        file.lookUp(name.labels().get(0), HostsReader.DNS_SERVER).stream()
            .filter(entry -> domainOf(entry).equals(Optional.of(name.parent())))
            .forEach(entries::add);
      }
      entries.forEach(
          it ->
              found.add(
                  new Located<>(DnsRecord.of(name, it.address().value()), it.address().span())));
    }
    return found;
  }

  /** Tells whether a name has records, or names below it have. */
  boolean hasNamesIn(DomainName zone) {
    return !at(zone).isEmpty()
        || held.records().keySet().stream().anyMatch(name -> name.isIn(zone))
        || files.stream()
            .flatMap(HostsFile::lines)
            .flatMap(line -> HostsReader.DNS_SERVER.read(line).stream())
            .flatMap(entry -> entry.names().stream().map(name -> expanded(name, entry)))
            .anyMatch(name -> name.isIn(zone));
  }

  private Optional<Located<DnsRecord>> pointerTo(IpAddress address) {
    return files.stream()
        .flatMap(file -> file.lookUp(address, HostsReader.DNS_SERVER).stream())
        .findFirst()
        .map(
            entry ->
                new Located<>(
                    DnsRecord.of(
                        address.reverseName(),
                        RecordType.PTR,
                        expanded(entry.names().get(0), entry)),
                    entry.span()));
  }

  private DomainName expanded(Word written, HostsEntry entry) {
    DomainName name = DomainName.of(written.text());
    return name.labelCount() == 1 ? domainOf(entry).map(name::under).orElse(name) : name;
  }

  private Optional<DomainName> domainOf(HostsEntry entry) {
    return held.domains().stream()
        .filter(domain -> domain.addresses().include(place, entry.address().value()).orElse(false))
        .map(HeldNames.Domain::name)
        .findFirst();
  }
}
