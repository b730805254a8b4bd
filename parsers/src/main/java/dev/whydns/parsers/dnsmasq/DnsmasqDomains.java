package dev.whydns.parsers.dnsmasq;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.forwarder.AddressGroup;
import dev.whydns.forwarder.ForwardZone;
import dev.whydns.forwarder.LocalZone;
import dev.whydns.forwarder.LocalZone.Response;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.forwarder.ReverseZones;
import dev.whydns.forwarder.Unmodelled;
import dev.whydns.machine.Release;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.text.Numbers;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What dnsmasq's {@code server}, {@code local}, {@code address} and their like do, by domain. */
final class DnsmasqDomains {
  private static final FilePath RESOLVCONF_FILE = FilePath.of("/run/dnsmasq/resolv.conf");
  private static final Need OVER_DBUS = new Need("nmcli device show");
  private static final Version OTHER_TYPES_FORWARDED = Version.of("2.86");

  /** All that is said of one domain. */
  private static final class Domain {
    final Span span;
    final List<Located<DnsRecord>> addresses = new ArrayList<>(0);
    final List<Located<DnsRecord>> zeros = new ArrayList<>(0);
    final List<Located<Endpoint>> servers = new ArrayList<>(0);
    Optional<Span> local = Optional.empty();
    boolean usualServers;

    Domain(Span span) {
      this.span = span;
    }

    boolean isForwarded() {
      return usualServers || !servers.isEmpty();
    }
  }

  private final DnsmasqInstance options;
  private final List<Unmodelled> unmodelled;
  private final Map<NameGroup, Domain> domains = new LinkedHashMap<>();

  DnsmasqDomains(DnsmasqInstance options, List<Unmodelled> unmodelled) {
    this.options = options;
    this.unmodelled = unmodelled;
    for (String name : List.of("server", "local", "address")) {
      options.all(name).forEach(this::readSlashed);
    }
    options.all("rev-server").forEach(this::readReverse);
    options.all("domain").forEach(this::readLocalDomain);
  }

  /** Reads {@code [/domain/...]/target}. */
  private void readSlashed(DnsmasqOption option) {
    List<String> pieces = Splitter.on('/').trimResults().splitToList(option.value().text());
    String target = pieces.get(pieces.size() - 1);
    for (String domain : pieces.size() < 3 ? List.of("#") : pieces.subList(1, pieces.size() - 1)) {
      if (option.name().equals("address") && !target.isEmpty()) {
        addAddress(pattern(domain), target, option.span());
      } else {
        addServer(pattern(domain), target, option.span());
      }
    }
  }

  private void readReverse(DnsmasqOption option) {
    List<String> values = option.texts();
    Optional<Cidr> network = values.stream().findFirst().flatMap(AddressGroup::network);
    if (network.isEmpty()) {
      unmodelled.add(Unmodelled.everything(option.span()).forTypes("PTR"));
      return;
    }
    for (DomainName zone : ReverseZones.of(network.get())) {
      addServer(NameGroup.zone(zone), values.size() > 1 ? values.get(1) : "", option.span());
    }
  }

  /** Reads {@code domain=NAME,NETWORK,local}. */
  private void readLocalDomain(DnsmasqOption option) {
    List<String> values = option.texts();
    if (values.size() == 3 && values.get(2).equals("local")) {
      addServer(pattern(values.get(0)), "", option.span());
      for (DomainName zone : Cidr.parse(values.get(1)).map(ReverseZones::of).orElse(List.of())) {
        addServer(NameGroup.zone(zone), "", option.span());
      }
    }
  }

  private void addAddress(NameGroup names, String target, Span span) {
    Domain domain = domains.computeIfAbsent(names, unused -> new Domain(span));
    Optional<IpAddress> address = IpAddress.parse(target);
    if (address.isPresent()) {
      domain.addresses.add(new Located<>(DnsRecord.of(DomainName.ROOT, address.get()), span));
    } else if (target.equals("#")) {
      domain.zeros.add(new Located<>(DnsRecord.of(DomainName.ROOT, IpAddress.ANY), span));
      domain.zeros.add(new Located<>(DnsRecord.of(DomainName.ROOT, IpAddress.ANY_V6), span));
    } else {
      unmodelled.add(Unmodelled.in(names, span));
    }
  }

  private void addServer(NameGroup names, String target, Span span) {
    Domain domain = domains.computeIfAbsent(names, unused -> new Domain(span));
    if (target.isEmpty()) {
      domain.local = Optional.of(span);
    } else if (target.equals("#")) {
      domain.usualServers = true;
    } else {
      endpoint(target)
          .ifPresentOrElse(
              server -> domain.servers.add(new Located<>(server, span)),
              () -> unmodelled.add(Unmodelled.in(names, span)));
    }
  }

  List<LocalZone> localZones() {
    boolean forwardsOtherTypes =
        Release.of(options.place(), Program.DNSMASQ)
            .flatMap(Release::version)
            .map(version -> version.isAtLeast(OTHER_TYPES_FORWARDED))
            .orElse(true);
    List<LocalZone> zones = new ArrayList<>();
    domains.forEach(
        (names, domain) -> {
          Response otherwise = forwardsOtherTypes ? Response.WIDER_ZONE : Response.NO_DATA;
          for (List<Located<DnsRecord>> records : List.of(domain.addresses, domain.zeros)) {
            if (!records.isEmpty()) {
              zones.add(LocalZone.uniform(names, records, otherwise, records.get(0).span()));
            }
          }
          if (domain.isForwarded()) {
            zones.add(LocalZone.open(names, Response.FORWARDED, domain.span));
          } else {
            domain.local.ifPresent(span -> zones.add(LocalZone.closed(names, span)));
          }
        });
    options.option("bogus-priv").ifPresent(option -> addPrivateZones(option.span(), zones));
    return zones;
  }

  private void addPrivateZones(Span setting, List<LocalZone> zones) {
    List<NameGroup> served = served();
    for (DomainName zone : DnsmasqReader.PRIVATE_ZONES) {
      if (served.stream().noneMatch(names -> names.matches(zone))) {
        zones.add(LocalZone.closed(NameGroup.zone(zone), setting));
      }
    }
  }

  /** Returns the domains that have servers of their own. */
  List<NameGroup> served() {
    return domains.entrySet().stream()
        .filter(entry -> !entry.getValue().servers.isEmpty())
        .map(Map.Entry::getKey)
        .filter(names -> !names.equals(NameGroup.ALL))
        .toList();
  }

  List<ForwardZone> forwardZones() {
    ForwardZone usual = usualServers();
    List<ForwardZone> zones = new ArrayList<>();
    domains.forEach(
        (names, domain) -> {
          if (domain.isForwarded() && !names.equals(NameGroup.ALL)) {
            zones.add(
                domain.usualServers
                    ? usual.forNames(names)
                    : ForwardZone.of(names, domain.servers, Set.of(), domain.span));
          }
        });
    zones.add(usual);
    return zones;
  }

  private ForwardZone usualServers() {
    Domain all = domains.getOrDefault(NameGroup.ALL, new Domain(options.span()));
    Optional<DnsmasqOption> without = options.option("no-resolv");
    return new ForwardZone(
        NameGroup.ALL,
        all.servers,
        Set.of(),
        without.isPresent() ? Optional.empty() : Optional.of(resolvFile()),
        options.option("enable-dbus").map(unused -> OVER_DBUS),
        without.map(DnsmasqOption::span).orElse(all.span));
  }

  /**
   * With resolvconf installed, Debian's start script names a file of its own on the command line.
   */
  private Located<FilePath> resolvFile() {
    FilePath usual =
        options.place().file(RESOLVCONF_FILE).isKnown() ? RESOLVCONF_FILE : FilePath.RESOLV_CONF;
    return options
        .option("resolv-file")
        .map(option -> new Located<>(FilePath.of(option.value().text()), option.span()))
        .orElse(new Located<>(usual, options.span()));
  }

  private static NameGroup pattern(String text) {
    if (text.isEmpty()) {
      return NameGroup.DOTLESS;
    }
    if (text.equals("#") || text.equals("*")) {
      return NameGroup.ALL;
    }
    return text.startsWith("*")
        ? new NameGroup(NameGroup.Shape.ENDING, DomainName.of(text.substring(1)).toString())
        : NameGroup.zone(CharMatcher.is('.').trimLeadingFrom(text));
  }

  /** Reads {@code address[#port][@source]}. */
  private static Optional<Endpoint> endpoint(String text) {
    String[] parts = text.split("@", 2)[0].split("#", 2);
    Optional<Integer> port =
        parts.length == 1
            ? Optional.of(Endpoint.DNS_PORT)
            : Numbers.decimal(parts[1], Endpoint.MAX_PORT);
    return IpAddress.parseScoped(parts[0])
        .flatMap(address -> port.map(number -> new Endpoint(address, number)));
  }
}
