package dev.whydns.rules.edits;

import dev.whydns.dnsmasq.DnsmasqConf;
import dev.whydns.dnsmasq.DnsmasqInstances;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import java.util.List;

/** Edits of dnsmasq's configuration. */
public final class DnsmasqEdits {
  private DnsmasqEdits() {}

  /** Makes dnsmasq bind only what its files already tell it to serve, if they name anything. */
  public static List<Edit> bindNamedInterfaces(Place place) {
    return DnsmasqInstances.of(place).stream()
        .flatMap(instance -> instance.servedOption().stream())
        .filter(option -> Words.isInFile(option.span(), place))
        .limit(1)
        .map(option -> Edit.addLinesAfter(option.span(), "bind-interfaces"))
        .toList();
  }

  public static List<Edit> bindOnly(Place place, IpAddress address) {
    return place.file(DnsmasqConf.MAIN).value().stream()
        .map(file -> Edit.append(file, "listen-address=" + address + "\nbind-interfaces"))
        .toList();
  }
}
