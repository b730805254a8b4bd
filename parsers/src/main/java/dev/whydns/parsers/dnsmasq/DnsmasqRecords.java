package dev.whydns.parsers.dnsmasq;

import com.google.common.collect.ImmutableMap;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.forwarder.AddressGroup;
import dev.whydns.forwarder.HeldNames;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.forwarder.Unmodelled;
import dev.whydns.forwarder.UsualAddresses;
import dev.whydns.hosts.HostsFile;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The records that dnsmasq holds by name: from its options, its hosts files and its leases. */
final class DnsmasqRecords {
  private static final Map<String, RecordType> OPAQUE =
      ImmutableMap.of(
          "srv-host", new RecordType("SRV"),
          "mx-host", new RecordType("MX"),
          "txt-record", new RecordType("TXT"),
          "caa-record", new RecordType("CAA"),
          "naptr-record", new RecordType("NAPTR"));

  private final DnsmasqInstance options;
  private final List<Unmodelled> unmodelled;
  private final List<Located<DnsRecord>> records = new ArrayList<>();
  private final Set<IpAddress> named = new HashSet<>();

  DnsmasqRecords(DnsmasqInstance options, List<Unmodelled> unmodelled) {
    this.options = options;
    this.unmodelled = unmodelled;
  }

  HeldNames read() {
    options.all("host-record").forEach(this::addHost);
    each("cname", (option, first) -> addAliases(option));
    each(
        "ptr-record",
        (option, owner) -> add(DnsRecord.of(owner, RecordType.PTR, last(option.texts())), option));
    OPAQUE.forEach(
        (name, type) -> each(name, (option, owner) -> add(DnsRecord.opaque(owner, type), option)));
    noteUnmodelled();
    return new HeldNames(
        HeldNames.byOwner(records),
        !options.has("no-hosts"),
        hostsFiles(),
        options.has("expand-hosts") ? domains() : List.of(),
        options.option("localise-queries").map(DnsmasqOption::span));
  }

  /** An address has one name: the first that is given to it. */
  private void addHost(DnsmasqOption option) {
    List<DomainName> names = new ArrayList<>();
    List<IpAddress> addresses = new ArrayList<>();
    for (String value : withoutTtl(option)) {
      IpAddress.parse(value).ifPresentOrElse(addresses::add, () -> names.add(DomainName.of(value)));
    }
    for (IpAddress address : addresses) {
      for (DomainName name : names) {
        add(DnsRecord.of(name, address), option);
        if (named.add(address)) {
          add(DnsRecord.of(address.reverseName(), RecordType.PTR, name), option);
        }
      }
    }
  }

  private void addAliases(DnsmasqOption option) {
    List<String> values = withoutTtl(option);
    for (String alias : values.subList(0, Math.max(0, values.size() - 1))) {
      add(DnsRecord.of(DomainName.of(alias), RecordType.CNAME, last(values)), option);
    }
  }

  private void noteUnmodelled() {
    for (String name : List.of("interface-name", "dynamic-host", "synth-domain", "auth-zone")) {
      each(
          name,
          (option, owner) -> {
            boolean zone = name.equals("synth-domain") || name.equals("auth-zone");
            NameGroup names = zone ? NameGroup.zone(owner) : NameGroup.exact(owner);
            unmodelled.add(Unmodelled.in(names, option.span()));
            unmodelled.add(Unmodelled.adding(NameGroup.ALL, option.span()).forTypes("PTR"));
          });
    }
    for (String name : List.of("selfmx", "localmx")) {
      options
          .all(name)
          .forEach(it -> unmodelled.add(Unmodelled.everything(it.span()).forTypes("MX")));
    }
    options
        .all("hostsdir")
        .forEach(it -> unmodelled.add(Unmodelled.adding(NameGroup.ALL, it.span())));
    options.option("dhcp-range").map(DnsmasqOption::span).ifPresent(this::noteLeases);
  }

  /** A client of its DHCP is known by its bare name, under the domain, and by its address. */
  private void noteLeases(Span range) {
    unmodelled.add(Unmodelled.adding(NameGroup.DOTLESS, range));
    unmodelled.add(Unmodelled.adding(NameGroup.ALL, range).forTypes("PTR"));
    each(
        "domain",
        (option, domain) -> {
          NameGroup names = option.value().is("#") ? NameGroup.ALL : NameGroup.zone(domain);
          unmodelled.add(Unmodelled.adding(names, range));
        });
  }

  private List<HostsFile> hostsFiles() {
    List<HostsFile> files = new ArrayList<>();
    for (DnsmasqOption option : options.all("addn-hosts")) {
      FilePath path = FilePath.of(option.value().text());
      Fact<Source> file = options.place().file(path);
      file.value().map(HostsFile::of).ifPresent(files::add);
      if (file.isUnknown()) {
        unmodelled.add(Unmodelled.adding(NameGroup.ALL, option.span()).needing(Need.file(path)));
      }
    }
    return files;
  }

  /** A domain for a network outranks the general one, and a later one an earlier. */
  private List<HeldNames.Domain> domains() {
    List<HeldNames.Domain> limited = new ArrayList<>();
    List<HeldNames.Domain> general = new ArrayList<>();
    each(
        "domain",
        (option, name) -> {
          List<String> values = option.texts();
          Optional<Cidr> network = values.stream().skip(1).findFirst().flatMap(Cidr::parse);
          if (network.isPresent()) {
            limited.add(0, new HeldNames.Domain(AddressGroup.in(network.get()), name));
          } else if (values.size() == 1 && !option.value().is("#")) {
            general.add(0, new HeldNames.Domain(UsualAddresses.ALL, name));
          } else {
            unmodelled.add(Unmodelled.adding(NameGroup.ALL, option.span()));
          }
        });
    limited.addAll(general);
    return limited;
  }

  /** Visits each use of an option, with the name that is its first value. */
  private void each(String name, BiConsumer<DnsmasqOption, DomainName> visit) {
    for (DnsmasqOption option : options.all(name)) {
      option.texts().stream().limit(1).forEach(first -> visit.accept(option, DomainName.of(first)));
    }
  }

  private void add(DnsRecord record, DnsmasqOption option) {
    records.add(new Located<>(record, option.span()));
  }

  private static List<String> withoutTtl(DnsmasqOption option) {
    return option.texts().stream().filter(value -> !value.matches("\\d+")).toList();
  }

  private static DomainName last(List<String> values) {
    return DomainName.of(values.get(values.size() - 1));
  }
}
