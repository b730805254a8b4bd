package dev.whydns.rules.resolved;

import static java.util.stream.Collectors.toSet;

import dev.whydns.machine.Activity;
import dev.whydns.machine.Inode;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netconfig.LinkProfile;
import dev.whydns.netconfig.LinkProfiles;
import dev.whydns.netconfig.NetworkManagerConf;
import dev.whydns.netconfig.ResolvConfLock;
import dev.whydns.resolved.Assignment;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.StubListener;
import dev.whydns.resolved.state.ResolvConfMode;
import dev.whydns.resolved.state.ResolvedStatus;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A manager's next version of /etc/resolv.conf, as far as it can be told.
 *
 * @param writer the manager, as a sentence names it
 * @param servers servers that it is sure to write
 * @param possible every server that it may write; empty if that is not known
 * @param domains likewise, every search domain
 * @param evidence the lines that make it write those
 * @param manages whether it does write the file
 * @param remedy how to give it the wanted values
 */
record Rewrite(
    String writer,
    List<Located<IpAddress>> servers,
    Optional<Set<IpAddress>> possible,
    Optional<Set<DomainName>> domains,
    List<Evidence> evidence,
    Fact<Boolean> manages,
    String remedy) {
  private static final Need NM_ACTIVE = new Need("systemctl is-active NetworkManager");

  /**
   * Finds who writes the file: its owner if it is a link, or else the first manager that is
   * configured to.
   */
  static Optional<Rewrite> at(Place place, Source file) {
    if (place.latest(ResolvConfLock.class).filter(ResolvConfLock::locked).isPresent()) {
      return Optional.empty();
    }
    ResolvedHost host = ResolvedHost.at(place);
    boolean linked =
        Inode.at(place, FilePath.RESOLV_CONF)
            .flatMap(Inode::target)
            .filter(target -> !target.folder().fileName().equals("NetworkManager"))
            .isPresent();
    // A copy of the stub file has its header too, and nobody rewrites that.
    boolean stubHeader =
        Inode.at(place, FilePath.RESOLV_CONF).isEmpty()
            && place.latest(ResolvedStatus.class).flatMap(ResolvedStatus::mode).isEmpty()
            && file.text().contains("internal DNS stub resolver of systemd-resolved");
    if (linked || stubHeader || !host.isIn(ResolvConfMode.FOREIGN)) {
      return byResolved(host, file, stubHeader);
    }
    List<LinkProfile> profiles = LinkProfiles.of(place);
    return byNetworkManager(place, file, profiles)
        .or(() -> byScripts(place, profiles))
        .or(() -> byDhclient(place, profiles));
  }

  private static Optional<Rewrite> byResolved(ResolvedHost host, Source file, boolean stubHeader) {
    if (host.running().is(false)
        || !(stubHeader || host.isIn(ResolvConfMode.STUB) || host.isIn(ResolvConfMode.UPLINK))) {
      return Optional.empty();
    }
    Span sign = stubHeader ? file.whole().wholeLine() : host.mode().orElseThrow().span();
    boolean stub =
        !host.isIn(ResolvConfMode.UPLINK)
            && host.settings().listeners().stream()
                .anyMatch(listener -> listener.endpoint().equals(StubListener.STUB));
    // With the stub off, which an unseen drop-in may have done, the file lists the upstream
    // servers.
    if (stub && file.text().contains("all known uplink DNS servers")) {
      return Optional.empty();
    }
    Set<IpAddress> upstreams =
        host.scopes().stream()
            .flatMap(scope -> scope.endpoints().stream())
            .map(Endpoint::address)
            .collect(toSet());
    Optional<Set<IpAddress>> possible =
        stub
            ? Optional.of(Set.of(StubListener.STUB.address()))
            : Optional.of(upstreams).filter(all -> !all.isEmpty() && host.linksKnown().isKnown());
    Fact<Boolean> manages =
        stubHeader ? Fact.unknown(new Need("ls -l /etc/resolv.conf")) : host.running();
    return Optional.of(
        new Rewrite(
            Program.RESOLVED.toString(),
            List.of(),
            possible,
            Optional.empty(),
            List.of(new Evidence(sign, "the file is systemd-resolved's own")),
            manages,
            "set DNS= and Domains= in " + ResolvedHost.MAIN_FILE + " or on the link"));
  }

  private static Optional<Rewrite> byNetworkManager(
      Place place, Source file, List<LinkProfile> all) {
    Fact<Boolean> running = Activity.of(place, Program.NETWORK_MANAGER);
    Optional<Assignment> backend =
        NetworkManagerConf.setting(place, "main", "dns")
            .filter(line -> !line.value().is("default"));
    List<LinkProfile> profiles =
        all.stream()
            .filter(
                profile ->
                    profile.format() == LinkProfile.Format.NETWORK_MANAGER
                        || profile.is(LinkProfile.Trait.RENDERED_BY_NM)
                        || (profile.format() == LinkProfile.Format.IFCFG
                            && !profile.is(LinkProfile.Trait.NOT_NM_CONTROLLED)))
            .toList();
    boolean signed = file.text().contains("Generated by NetworkManager");
    boolean present =
        running.is(true)
            || signed
            || !place.all(NetworkManagerConf.class).isEmpty()
            || profiles.stream().anyMatch(profile -> profile.format() != LinkProfile.Format.IFCFG);
    if (running.is(false)
        || !present
        || isHandsOff(place)
        || NetworkManagerConf.setting(place, "global-dns-domain-*", "servers").isPresent()) {
      return Optional.empty();
    }
    Fact<Boolean> manages =
        running.isUnknown()
            ? Fact.unknown(NM_ACTIVE)
            : place.file(NetworkManagerConf.MAIN).isUnknown()
                ? Fact.unknown(Need.file(NetworkManagerConf.MAIN))
                : running;
    String remedy =
        "put them in the connection: nmcli connection modify NAME ipv4.dns ... ipv4.dns-search ..."
            + " ipv4.ignore-auto-dns yes";
    if (backend.isPresent()) {
      Set<IpAddress> local =
          Set.of(
              IpAddress.LOOPBACK,
              IpAddress.of("127.0.1.1"),
              IpAddress.LOOPBACK_V6,
              StubListener.STUB.address());
      return Optional.of(
          new Rewrite(
              "NetworkManager",
              List.of(),
              Optional.of(local),
              Optional.empty(),
              List.of(new Evidence(backend.get().span(), "it lists only this local server")),
              manages,
              remedy));
    }
    // It hands its servers to systemd-resolved if the file names the stub.
    if (profiles.isEmpty() || file.text().contains(StubListener.STUB.toString())) {
      return Optional.empty();
    }
    Rewrite rewrite = of("NetworkManager", profiles, manages, remedy);
    List<Evidence> leases =
        profiles.stream()
            .flatMap(profile -> profile.dhcp().stream())
            .map(span -> new Evidence(span, "the servers come from DHCP"))
            .toList();
    // It signs what it writes, so an unsigned file is someone else's, whatever the lease holds.
    boolean handWritten =
        !signed
            && running.is(true)
            && !leases.isEmpty()
            && rewrite.possible.isEmpty()
            && rewrite.servers.isEmpty();
    return Optional.of(
        handWritten
            ? new Rewrite(
                rewrite.writer,
                List.of(),
                Optional.of(Set.of()),
                Optional.empty(),
                leases,
                Fact.unknown(new Need("nmcli device show")),
                remedy)
            : rewrite);
  }

  private static boolean isHandsOff(Place place) {
    return NetworkManagerConf.setting(place, "main", "dns")
            .filter(line -> line.value().is("none"))
            .isPresent()
        || NetworkManagerConf.setting(place, "main", "rc-manager")
            .filter(line -> line.value().is("unmanaged"))
            .isPresent();
  }

  private static Optional<Rewrite> byScripts(Place place, List<LinkProfile> all) {
    Fact<Boolean> manager = Activity.of(place, Program.NETWORK_MANAGER);
    boolean scriptsOwnAll =
        manager.is(false) || (manager.isUnknown() && place.all(NetworkManagerConf.class).isEmpty());
    List<LinkProfile> profiles =
        all.stream()
            .filter(
                profile ->
                    profile.format() == LinkProfile.Format.IFCFG
                        && !profile.is(LinkProfile.Trait.NO_PEER_DNS)
                        && !profile.servers().isEmpty()
                        && (scriptsOwnAll || profile.is(LinkProfile.Trait.NOT_NM_CONTROLLED)))
            .toList();
    // The scripts replace the first nameserver lines, and leave the rest.
    return Optional.of(profiles)
        .filter(found -> found.size() == 1)
        .map(
            found ->
                new Rewrite(
                    "ifup",
                    sure(found),
                    Optional.empty(),
                    Optional.empty(),
                    List.of(),
                    manager.isUnknown()
                        ? Fact.unknown(NM_ACTIVE)
                        : Fact.known(true, Origin.observed()),
                    "put them in the interface file as DNS1, DNS2 and DOMAIN, or set PEERDNS=no"
                        + " there"));
  }

  private static Optional<Rewrite> byDhclient(Place place, List<LinkProfile> all) {
    List<LinkProfile> profiles =
        all.stream().filter(profile -> profile.format() == LinkProfile.Format.DHCLIENT).toList();
    List<LinkProfile> overriding =
        profiles.stream().filter(profile -> !profile.is(LinkProfile.Trait.OBSERVED)).toList();
    if (profiles.isEmpty()
        || isHandsOff(place)
        || all.stream().anyMatch(profile -> profile.is(LinkProfile.Trait.NO_PEER_DNS))) {
      return Optional.empty();
    }
    return Optional.of(
        of(
            "dhclient",
            overriding.isEmpty() ? profiles : overriding,
            Fact.unknown(new Need("ls /etc/dhcp/dhclient-enter-hooks.d")),
            "put them in dhclient.conf: supersede domain-name-servers ...;"));
  }

  /** What an interface is seen to have now includes its lease, and outranks the files. */
  private static Rewrite of(
      String writer, List<LinkProfile> all, Fact<Boolean> manages, String remedy) {
    List<LinkProfile> observed =
        all.stream().filter(profile -> profile.is(LinkProfile.Trait.OBSERVED)).toList();
    List<LinkProfile> profiles = observed.isEmpty() ? all : observed;
    boolean closed = profiles.stream().noneMatch(LinkProfile::isOpenEnded);
    return new Rewrite(
        writer,
        sure(profiles),
        Optional.of(
                profiles.stream()
                    .flatMap(profile -> profile.servers().stream())
                    .map(server -> server.endpoint().address())
                    .collect(toSet()))
            .filter(unused -> closed),
        Optional.of(
                all.stream()
                    .flatMap(profile -> profile.domains().stream())
                    .map(RoutingDomain::name)
                    .collect(toSet()))
            .filter(unused -> closed && observed.isEmpty()),
        profiles.stream()
            .map(
                profile ->
                    profile.servers().stream()
                        .findFirst()
                        .map(server -> new Evidence(server.span(), writer + " writes this server"))
                        .orElse(new Evidence(profile.span(), "no DNS server is set here")))
            .toList(),
        manages,
        remedy);
  }

  /** Of several profiles for one device, any may be the one in use. */
  private static List<Located<IpAddress>> sure(List<LinkProfile> profiles) {
    return profiles.stream()
        .filter(
            profile ->
                profiles.stream().filter(other -> other.device().equals(profile.device())).count()
                    == 1)
        .flatMap(profile -> profile.servers().stream())
        .map(server -> new Located<>(server.endpoint().address(), server.span()))
        .toList();
  }
}
