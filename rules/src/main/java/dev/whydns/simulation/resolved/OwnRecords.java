package dev.whydns.simulation.resolved;

import static com.google.common.collect.ImmutableListMultimap.toImmutableListMultimap;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.whydns.hosts.HostsEntry;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsReader;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.HostName;
import dev.whydns.machine.RouteTable;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.resolved.StubListener;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.source.Evidence;
import dev.whydns.view.resolved.NameRoute;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What systemd-resolved answers without asking anyone: /etc/hosts, and the names that it makes up.
 */
record OwnRecords(ResolvedHost host, Walk walk, DomainName name, List<RecordType> types) {
  private static final DomainName LOCALHOST = DomainName.of("localhost");
  private static final IpAddress WITHOUT_LINKS = IpAddress.of("127.0.0.2");
  private static final List<DomainName> RESERVED =
      List.of(
          DomainName.of("invalid"),
          DomainName.of("0.in-addr.arpa"),
          IpAddress.of("255.255.255.255").reverseName(),
          IpAddress.ANY_V6.reverseName());
  private static final Map<DomainName, Endpoint> STUBS =
      Map.of(
          DomainName.of("_localdnsstub"),
          StubListener.STUB,
          DomainName.of("_localdnsproxy"),
          StubListener.PROXY);

  Optional<QueryEnd> verdict() {
    return fromHosts().or(this::synthetic).map(QueryEnd::of).or(this::reserved);
  }

  private Optional<Reply> fromHosts() {
    boolean reverse = types.contains(RecordType.PTR);
    if (!host.settings().readsEtcHosts() || (!reverse && !types.get(0).isAddress())) {
      return Optional.empty();
    }
    Fact<HostsFile> file = walk.model().hostsFile(host.place());
    if (file.isUnknown()) {
      walk.assume(Assumption.PLAIN_HOSTS_FILE);
    }
    List<HostsEntry> entries =
        file.value()
            .map(
                hosts ->
                    reverse
                        ? name.reversedAddress()
                            .map(address -> hosts.lookUp(address, HostsReader.DNS_SERVER))
                            .orElse(List.of())
                        : hosts.lookUp(name.toString(), HostsReader.DNS_SERVER))
            .orElse(List.of());
    if (entries.isEmpty() || name.equals(LOCALHOST)) {
      return Optional.empty();
    }
    walk.note(
        host.place(),
        "systemd-resolved answers from /etc/hosts",
        new Evidence(entries.get(0).span(), "this entry is final, for both families"));
    if (!reverse && host.has(Behaviour.HOSTS_ALIASES)) {
      return Optional.of(byFirstNames(file.value().orElseThrow(), entries));
    }
    return Optional.of(
        reverse
            ? Reply.answer(
                entries.stream()
                    .flatMap(entry -> entry.names().stream())
                    .map(word -> pointer(word.text()))
                    .distinct()
                    .toList())
            : addresses(
                entries.stream()
                    .map(entry -> entry.address().value())
                    .filter(address -> !address.isUnspecified())));
  }

  /** An address belongs to the first name that it is given, and its other names are aliases. */
  private Reply byFirstNames(HostsFile file, List<HostsEntry> entries) {
    ListMultimap<DomainName, IpAddress> byOwner =
        entries.stream()
            .map(entry -> entry.address().value())
            .filter(
                address ->
                    !address.isUnspecified() && types.contains(DnsRecord.of(name, address).type()))
            .collect(
                toImmutableListMultimap(address -> firstName(file, address), address -> address));
    Reply own = addresses(byOwner.get(name).stream());
    Set<DomainName> targets = Sets.difference(byOwner.keySet(), Set.of(name));
    if (targets.isEmpty() || Lists.transform(own.records(), DnsRecord::type).containsAll(types)) {
      return own;
    }
    return targets.size() == 1
        ? Reply.answer(List.of(DnsRecord.of(name, RecordType.CNAME, targets.iterator().next())))
        : walk.undecided(
            host.place(),
            "/etc/hosts makes it an alias of several names, of which any may be followed");
  }

  private static DomainName firstName(HostsFile file, IpAddress address) {
    return DomainName.of(file.lookUp(address, HostsReader.DNS_SERVER).get(0).names().get(0).text());
  }

  private Optional<Reply> synthetic() {
    Optional<Reply> reply =
        name.reversedAddress().map(this::nameOf).orElseGet(this::addressesOfName);
    reply.ifPresent(
        unused -> walk.note(host.place(), "systemd-resolved makes up the answer for " + name));
    return reply;
  }

  private Optional<Reply> addressesOfName() {
    if (name.isIn(LOCALHOST) || name.isIn(DomainName.of("localhost.localdomain"))) {
      return Optional.of(addresses(Stream.of(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6)));
    }
    if (host.has(Behaviour.OWN_NAME_NEVER_SENT) && hostAddresses().isPresent()) {
      return hostAddresses();
    }
    if (host.has(Behaviour.GATEWAY_NAME) && name.equals(DomainName.of("_gateway"))) {
      return Optional.of(ofDefaultRoutes(RouteTable.Route::gateway));
    }
    if (host.has(Behaviour.OUTBOUND_NAME) && name.equals(DomainName.of("_outbound"))) {
      return Optional.of(ofDefaultRoutes(RouteTable.Route::source));
    }
    return Optional.ofNullable(STUBS.get(name))
        .filter(unused -> host.has(Behaviour.STUB_NAMES))
        .map(stub -> addresses(Stream.of(stub.address())));
  }

  private Optional<Reply> nameOf(IpAddress address) {
    Optional<String> found =
        address.equals(WITHOUT_LINKS)
            ? ownName()
            : Optional.of("localhost").filter(unused -> address.isLoopback());
    return found.map(
        target ->
            Reply.answer(types.contains(RecordType.PTR) ? List.of(pointer(target)) : List.of()));
  }

  /**
   * Answers for the machine's own name and addresses, which it does only after the servers have
   * failed.
   */
  Optional<Reply> lastResort() {
    Optional<Reply> reply = hostAddresses().or(this::localPointer);
    reply.ifPresent(
        unused ->
            walk.note(
                host.place(),
                "with no answer from a server, systemd-resolved makes one up for " + name));
    return reply;
  }

  private Optional<Reply> hostAddresses() {
    if (ownName().map(DomainName::of).filter(this::isOwnName).isEmpty()) {
      return Optional.empty();
    }
    boolean whole = AddressTable.isWholeAt(host.place());
    List<IpAddress> own = AddressTable.outwardAt(host.place());
    return Optional.of(
        own.isEmpty() && !whole
            ? unseenAddress()
            : addresses(
                own.isEmpty() ? Stream.of(WITHOUT_LINKS, IpAddress.LOOPBACK_V6) : own.stream()));
  }

  private Optional<Reply> localPointer() {
    return name.reversedAddress()
        .filter(unused -> types.contains(RecordType.PTR))
        .flatMap(
            address ->
                AddressTable.outwardAt(host.place()).contains(address)
                    ? ownName()
                    : Optional.of("_gateway")
                        .filter(
                            unused ->
                                RouteTable.defaultsAt(host.place()).stream()
                                    .anyMatch(
                                        route -> route.gateway().equals(Optional.of(address)))))
        .map(target -> Reply.answer(List.of(pointer(target))));
  }

  private Optional<QueryEnd> reserved() {
    if (RESERVED.stream().noneMatch(name::isIn)
        && !(host.has(Behaviour.ALT_RESERVED) && name.isIn(DomainName.of("alt")))) {
      return Optional.empty();
    }
    walk.note(host.place(), "systemd-resolved never sends out the reserved name " + name);
    return Optional.of(
        host.has(Behaviour.RESERVED_NAMES_DENIED)
            ? QueryEnd.of(Reply.of(Reply.Kind.NXDOMAIN))
            : QueryEnd.NO_SERVERS);
  }

  /** It knows the host name in full, by its first label, and by that label under .local. */
  private boolean isOwnName(DomainName own) {
    return name.equals(own)
        || own.labels().stream()
            .limit(1)
            .map(DomainName::of)
            .anyMatch(label -> name.equals(label) || name.equals(label.under(NameRoute.LOCAL)));
  }

  private Reply ofDefaultRoutes(Function<RouteTable.Route, Optional<IpAddress>> part) {
    List<RouteTable.Route> defaults = RouteTable.defaultsAt(host.place());
    if (defaults.isEmpty()) {
      return RouteTable.isWholeAt(host.place())
          ? Reply.of(Reply.Kind.NXDOMAIN)
          : walk.undecided(host.place(), "the default route is not known", RouteTable.COMMAND);
    }
    List<IpAddress> found = defaults.stream().flatMap(route -> part.apply(route).stream()).toList();
    return found.isEmpty() ? unseenAddress() : addresses(found.stream());
  }

  private Optional<String> ownName() {
    return host.place().latest(HostName.class).map(own -> own.name().text());
  }

  private Reply unseenAddress() {
    return Reply.answer(
        types.stream()
            .filter(RecordType.A::equals)
            .map(type -> DnsRecord.opaque(name, type))
            .toList());
  }

  private Reply addresses(Stream<IpAddress> addresses) {
    return Reply.answer(
        addresses
            .distinct()
            .map(address -> DnsRecord.of(name, address))
            .filter(record -> types.contains(record.type()))
            .toList());
  }

  private DnsRecord pointer(String target) {
    return DnsRecord.of(name, RecordType.PTR, DomainName.of(target));
  }
}
