package dev.whydns.view.programs;

import dev.whydns.kernel.NetworkDevice;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.ProgramSettings;
import dev.whydns.machine.ProgramSettings.Owner;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.view.PlaceView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A VPN that is down, and the nameserver of its that is still in resolv.conf. */
public final class StoppedVpn {
  private static final Set<IpAddress> MAGIC_DNS =
      Set.of(IpAddress.of("100.100.100.100"), IpAddress.of("fd7a:115c:a1e0::53"));

  /** The comments with which VPN clients sign the file. */
  private static final Pattern SIGNATURE =
      Pattern.compile(
          "(?im)^#(?:@|.{0,80}?(?:generated|created|modified|written).{0,40}?\\b)"
              + "(vpnc|\\w*vpn|tailscale|mullvad|openconnect|globalprotect|forticlient|cloudflare-warp)");

  private static final Pattern TUNNEL =
      Pattern.compile(
          "(?:tun|tap|wg|ppp|tailscale|cscotun|gpd|nordlynx|vpn|fctvpn|CloudflareWARP).*");

  private final String name;
  private final Located<IpAddress> server;
  private final Evidence sign;
  private final Optional<String> restart;

  private StoppedVpn(
      String name, Located<IpAddress> server, Evidence sign, Optional<String> restart) {
    this.name = name;
    this.server = server;
    this.sign = sign;
    this.restart = restart;
  }

  public String name() {
    return name;
  }

  public Located<IpAddress> nameserver() {
    return server;
  }

  /** Returns the line that ties the nameserver to this VPN, or that shows it to be down. */
  public Evidence sign() {
    return sign;
  }

  /** Returns the command that brings it up, if that is known. */
  public Optional<String> restart() {
    return restart;
  }

  static List<StoppedVpn> at(PlaceView here) {
    List<StoppedVpn> found = new ArrayList<>();
    for (Located<IpAddress> server : here.nameservers()) {
      if (here.place().kind() == Place.Kind.NODE
          && isOnlyBehindTunnel(server.value(), here.place())) {
        tailscale(server, here.place())
            .or(() -> wgQuick(server, here.place()))
            .or(() -> signed(server, here.place()))
            .ifPresent(found::add);
      }
    }
    return found;
  }

  /** A public resolver, or one on the local network, serves with the tunnel down too. */
  private static boolean isOnlyBehindTunnel(IpAddress server, Place place) {
    return MAGIC_DNS.contains(server)
        || (server.isPrivate()
            && !server.isSelf()
            && AddressTable.of(place).stream().noneMatch(own -> own.network().contains(server)));
  }

  private static Optional<StoppedVpn> tailscale(Located<IpAddress> server, Place place) {
    return ProgramSettings.values(place, Owner.TAILSCALE, "stopped").stream()
        .filter(state -> MAGIC_DNS.contains(server.value()))
        .map(state -> new Evidence(state.span(), "Tailscale is not up"))
        .map(sign -> new StoppedVpn("Tailscale", server, sign, Optional.of("tailscale up")))
        .findFirst();
  }

  private static Optional<StoppedVpn> wgQuick(Located<IpAddress> server, Place place) {
    for (ProgramSettings tunnel : ProgramSettings.at(place, Owner.WG_QUICK)) {
      String device = tunnel.instance();
      for (Word set : tunnel.values("DNS")) {
        if (set.is(server.value().toString()) && lacksTunnels(place)) {
          Evidence sign =
              new Evidence(set.span(), "wg-quick set it, and there is no device " + device);
          String restart = "wg-quick up " + Printable.shellWord(device);
          return Optional.of(
              new StoppedVpn("the tunnel " + device, server, sign, Optional.of(restart)));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<StoppedVpn> signed(Located<IpAddress> server, Place place) {
    Source file = server.span().source();
    Matcher signature = SIGNATURE.matcher(file.text());
    // Docker copies its host's comments into a container, which has no tunnel of its own.
    if (!signature.find() || file.text().contains("Docker") || !lacksTunnels(place)) {
      return Optional.empty();
    }
    Span name = file.span(signature.start(1), signature.end(1));
    Evidence sign = new Evidence(name, "it wrote this file, and no tunnel is up");
    return Optional.of(new StoppedVpn(name.text(), server, sign, Optional.empty()));
  }

  private static boolean lacksTunnels(Place place) {
    return AddressTable.isWholeAt(place)
        && AddressTable.of(place).stream()
            .flatMap(own -> own.device().stream())
            .noneMatch(
                device ->
                    TUNNEL.matcher(device).matches()
                        || NetworkDevice.at(place, device)
                            .filter(NetworkDevice::pointToPoint)
                            .isPresent());
  }
}
