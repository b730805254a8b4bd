package dev.whydns.rules.edits;

import dev.whydns.dnsmasq.DnsmasqConf;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.Software;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import java.util.List;

/** Edits of dnsmasq's configuration. */
public final class DnsmasqEdits {
  private DnsmasqEdits() {}

  /** Makes dnsmasq bind only what its files already tell it to serve, if they name anything. */
  public static List<Edit> bindNamedInterfaces(Place place) {
    return place.all(Forwarder.class).stream()
        .filter(server -> server.software() == Software.DNSMASQ)
        .flatMap(server -> server.sockets().stream())
        .map(socket -> socket.served().span())
        .filter(
            line ->
                line.text().matches("(?:listen-address|interface)\\b.*")
                    && Words.isInFile(line, place))
        .limit(1)
        .map(line -> Edit.addLinesAfter(line, "bind-interfaces"))
        .toList();
  }

  public static List<Edit> bindOnly(Place place, IpAddress address) {
    return place.file(DnsmasqConf.MAIN).value().stream()
        .map(file -> Edit.append(file, "listen-address=" + address + "\nbind-interfaces"))
        .toList();
  }
}
