package dev.whydns.simulation.managers;

import static java.util.stream.Collectors.toSet;

import dev.whydns.machine.Activity;
import dev.whydns.machine.HostName;
import dev.whydns.machine.Inode;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfile.Format;
import dev.whydns.netconfig.LinkProfile.Trait;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.netconfig.NetworkManagerConf;
import dev.whydns.netconfig.ResolvConfLock;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.resolved.Assignment;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.StubListener;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.simulation.resolved.ResolvConfHeader;
import dev.whydns.simulation.resolved.ResolvedHost;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.view.resolved.NextResolvConf;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds who writes a node's /etc/resolv.conf, and what that program will write next. */
public final class ResolvConfManagers {
  private static final Need NM_ACTIVE = new Need("systemctl is-active NetworkManager");

  /** Where NetworkManager's dnsmasq and systemd-resolved listen. */
  private static final Set<IpAddress> LOCAL_SERVERS =
      Set.of(
          IpAddress.LOOPBACK,
          IpAddress.of("127.0.1.1"),
          IpAddress.LOOPBACK_V6,
          StubListener.STUB.address());

  private record NextFile(
      String writer,
      Fact<Boolean> manages,
      List<Located<IpAddress>> presentServers,
      List<Located<IpAddress>> servers,
      List<Located<IpAddress>> lostServers,
      List<Located<DomainName>> lostDomains,
      List<Evidence> evidence)
      implements NextResolvConf {}

  private final Place place;
  private final Source file;
  private final ResolverSettings now;
  private final List<LinkProfile> profiles;
  private final Fact<Boolean> networkManager;

  private ResolvConfManagers(Place place, Source file, ResolverSettings now) {
    this.place = place;
    this.file = file;
    this.now = now;
    this.profiles = LinkProfiles.of(place);
    this.networkManager = Activity.of(place, Program.NETWORK_MANAGER);
  }

  public static Optional<NextResolvConf> next(Place place) {
    ResolvConf conf =
        place.file(FilePath.RESOLV_CONF, ResolvConf.class).value().orElse(ResolvConf.EMPTY);
    if (place.kind() != Place.Kind.NODE
        || conf.source().isEmpty()
        || place.latest(ResolvConfLock.class).filter(ResolvConfLock::locked).isPresent()) {
      return Optional.empty();
    }
    ResolverSettings now = ResolvReader.resolved().read(conf);
    return now.nameserversUnknown()
        ? Optional.empty()
        : new ResolvConfManagers(place, conf.source().get(), now).next();
  }

  /** A link's owner writes the file. Otherwise the first manager does that is configured to. */
  private Optional<NextResolvConf> next() {
    ResolvedHost resolved = ResolvedHost.at(place);
    Optional<Inode> inode = Inode.at(place, FilePath.RESOLV_CONF);
    boolean modeShown =
        inode.isPresent()
            || place.latest(ResolvedStatus.class).flatMap(ResolvedStatus::mode).isPresent();
    if (!modeShown && ResolvConfHeader.RESOLVED_STUB.isIn(file)) {
      // A copy of the stub file has its header too, and nobody rewrites that.
      return byResolved(
          resolved, file.whole().wholeLine(), Fact.unknown(new Need("ls -l /etc/resolv.conf")));
    }
    if (resolved.isIn(ResolvConfMode.STUB) || resolved.isIn(ResolvConfMode.UPLINK)) {
      return byResolved(resolved, resolved.mode().orElseThrow().span(), resolved.running());
    }
    boolean linkedElsewhere =
        inode
            .flatMap(Inode::target)
            .filter(target -> !target.folder().fileName().equals("NetworkManager"))
            .isPresent();
    if (linkedElsewhere || !resolved.isIn(ResolvConfMode.FOREIGN)) {
      return Optional.empty();
    }
    return byNetworkManager().or(this::byScripts).or(this::byDhclient);
  }

  private Optional<NextResolvConf> byResolved(
      ResolvedHost resolved, Span sign, Fact<Boolean> manages) {
    boolean stub =
        !resolved.isIn(ResolvConfMode.UPLINK)
            && resolved.settings().listeners().stream()
                .anyMatch(own -> own.endpoint().equals(StubListener.STUB));
    // With the stub off, which an unseen drop-in may have done, the file lists the upstreams.
    if (resolved.running().is(false) || (stub && ResolvConfHeader.RESOLVED_UPLINK.isIn(file))) {
      return Optional.empty();
    }
    Set<IpAddress> upstreams =
        resolved.scopes().stream()
            .flatMap(scope -> scope.endpoints().stream())
            .map(Endpoint::address)
            .collect(toSet());
    Optional<Set<IpAddress>> possible = Optional.empty();
    if (stub) {
      possible = Optional.of(Set.of(StubListener.STUB.address()));
    } else if (!upstreams.isEmpty() && resolved.linksKnown().isKnown()) {
      possible = Optional.of(upstreams);
    }
    List<Evidence> evidence = List.of(new Evidence(sign, "the file is systemd-resolved's own"));
    return writes(Program.RESOLVED, manages, ManagedValues.atMost(possible, evidence));
  }

  private Optional<NextResolvConf> byNetworkManager() {
    Program writer = Program.NETWORK_MANAGER;
    List<LinkProfile> own =
        profiles.stream().filter(ResolvConfManagers::isNetworkManagers).toList();
    boolean signed = ResolvConfHeader.NETWORK_MANAGER.isIn(file);
    boolean installed =
        networkManager.is(true)
            || signed
            || !place.all(NetworkManagerConf.class).isEmpty()
            || own.stream().anyMatch(profile -> profile.format() != Format.IFCFG);
    if (!installed
        || networkManager.is(false)
        || isHandsOff()
        || NetworkManagerConf.setting(place, "global-dns-domain-*", "servers").isPresent()) {
      return Optional.empty();
    }
    Optional<Assignment> backend = mainSetting("dns").filter(line -> !line.value().is("default"));
    if (backend.isPresent()) {
      Evidence line = new Evidence(backend.get().span(), "it lists only this local server");
      return writes(
          writer,
          networkManagerWrites(),
          ManagedValues.atMost(Optional.of(LOCAL_SERVERS), List.of(line)));
    }
    // It hands its servers to systemd-resolved if the file names the stub.
    if (own.isEmpty() || Located.values(now.nameservers()).contains(StubListener.STUB.address())) {
      return Optional.empty();
    }
    ManagedValues values =
        ManagedValues.of(writer, signed ? withoutOutranked(own) : own).withDomains(globalDomains());
    List<Evidence> leases =
        own.stream()
            .flatMap(profile -> profile.dhcp().stream())
            .map(span -> new Evidence(span, "the servers come from DHCP"))
            .toList();
    boolean onlyLeased =
        !leases.isEmpty() && values.possible().isEmpty() && values.servers().isEmpty();
    if (onlyLeased && !signed && networkManager.is(true)) {
      // It signs what it writes, so an unsigned file is someone else's, whatever the lease holds.
      Fact<Boolean> differs = Fact.unknown(new Need("nmcli device show"));
      return writes(writer, differs, ManagedValues.atMost(Optional.of(Set.of()), leases));
    }
    return writes(writer, networkManagerWrites(), values);
  }

  /**
   * nmcli's list of devices does not show their priorities. So a file that has all the servers of
   * some devices, and no others, may well be what NetworkManager wrote.
   */
  private List<LinkProfile> withoutOutranked(List<LinkProfile> own) {
    Set<IpAddress> listed = Set.copyOf(Located.values(now.nameservers()));
    List<LinkProfile> inFile =
        own.stream()
            .filter(
                profile ->
                    profile.is(Trait.OBSERVED) && listed.containsAll(addressesOf(List.of(profile))))
            .toList();
    return !inFile.isEmpty() && addressesOf(inFile).equals(listed) ? inFile : own;
  }

  private static Set<IpAddress> addressesOf(List<LinkProfile> profiles) {
    return profiles.stream()
        .flatMap(profile -> profile.servers().stream())
        .map(server -> server.endpoint().address())
        .collect(toSet());
  }

  private List<DomainName> globalDomains() {
    return NetworkManagerConf.setting(place, "global-dns", "searches").stream()
        .flatMap(line -> line.value().span().split(";, ").stream())
        .map(word -> DomainName.of(word.text()))
        .toList();
  }

  private static boolean isNetworkManagers(LinkProfile profile) {
    return profile.format() == Format.NETWORK_MANAGER
        || profile.is(Trait.RENDERED_BY_NM)
        || (profile.format() == Format.IFCFG && !profile.is(Trait.NOT_NM_CONTROLLED));
  }

  private Fact<Boolean> networkManagerWrites() {
    if (networkManager.isUnknown()) {
      return Fact.unknown(NM_ACTIVE);
    }
    return place.file(NetworkManagerConf.MAIN).isUnknown()
        ? Fact.unknown(Need.file(NetworkManagerConf.MAIN))
        : networkManager;
  }

  private boolean isHandsOff() {
    return mainSetting("dns").filter(line -> line.value().is("none")).isPresent()
        || mainSetting("rc-manager")
            .filter(line -> !line.value().is("auto"))
            .map(line -> line.value().text().matches("unmanaged|resolvconf|netconfig"))
            .orElseGet(this::isWrittenByBroker);
  }

  /** These programs take servers from the managers, and add those of their own settings. */
  private boolean isWrittenByBroker() {
    return Stream.of(
            ResolvConfHeader.RESOLVCONF, ResolvConfHeader.OPENRESOLV, ResolvConfHeader.NETCONFIG)
        .anyMatch(header -> header.isIn(file));
  }

  private Optional<Assignment> mainSetting(String key) {
    return NetworkManagerConf.setting(place, "main", key);
  }

  /** The network scripts replace the first nameserver lines, and leave the rest. */
  private Optional<NextResolvConf> byScripts() {
    boolean ownAll =
        networkManager.is(false)
            || (networkManager.isUnknown() && place.all(NetworkManagerConf.class).isEmpty());
    List<LinkProfile> own =
        profiles.stream()
            .filter(profile -> profile.format() == Format.IFCFG && !profile.servers().isEmpty())
            .filter(profile -> !profile.is(Trait.NO_PEER_DNS))
            .filter(profile -> ownAll || profile.is(Trait.NOT_NM_CONTROLLED))
            .toList();
    if (own.size() != 1) {
      return Optional.empty();
    }
    Fact<Boolean> manages =
        networkManager.isUnknown() ? Fact.unknown(NM_ACTIVE) : Fact.known(true, Origin.observed());
    return writes(
        "ifup",
        manages,
        new ManagedValues(
            ManagedValues.sureServers(own), Optional.empty(), Optional.empty(), List.of()));
  }

  private Optional<NextResolvConf> byDhclient() {
    List<LinkProfile> own =
        profiles.stream().filter(profile -> profile.format() == Format.DHCLIENT).toList();
    if (own.isEmpty()
        || isHandsOff()
        || profiles.stream().anyMatch(profile -> profile.is(Trait.NO_PEER_DNS))) {
      return Optional.empty();
    }
    List<LinkProfile> overriding =
        own.stream().filter(profile -> !profile.is(Trait.OBSERVED)).toList();
    Fact<Boolean> manages = Fact.unknown(new Need("ls /etc/dhcp/dhclient-enter-hooks.d"));
    return writes(
        "dhclient", manages, ManagedValues.of("dhclient", overriding.isEmpty() ? own : overriding));
  }

  private Optional<NextResolvConf> writes(
      Object writer, Fact<Boolean> manages, ManagedValues next) {
    // Routers announce IPv6 servers, which only systemd-resolved's status shows.
    List<Located<IpAddress>> lost =
        now.nameservers().stream()
            .filter(server -> !server.value().isV6() || writer.equals(Program.RESOLVED))
            .filter(
                server ->
                    next.possible().isPresent() && !next.possible().get().contains(server.value()))
            .toList();
    return Optional.of(
        new NextFile(
            writer.toString(),
            manages,
            now.nameservers(),
            next.servers(),
            lost,
            lostDomains(next),
            next.evidence()));
  }

  /** NetworkManager adds the domain of the host name, so one domain may be that. */
  private List<Located<DomainName>> lostDomains(ManagedValues next) {
    Optional<DomainName> own =
        place.latest(HostName.class).map(name -> DomainName.of(name.name().text()).parent());
    List<Located<DomainName>> lost =
        now.search().stream()
            .filter(
                domain ->
                    next.domains().isPresent() && !next.domains().get().contains(domain.value()))
            .filter(domain -> !own.equals(Optional.of(domain.value())))
            .toList();
    return own.isEmpty() && lost.size() == 1 ? List.of() : lost;
  }
}
