package dev.whydns.rules.edits;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.netconfig.NetworkManagerConf;
import dev.whydns.resolved.Assignment;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import java.util.List;
import java.util.Optional;

/** Changes to NetworkManager's settings. */
public final class NetworkManagerEdits {
  private NetworkManagerEdits() {}

  /** Sets {@code dns=none}, which keeps NetworkManager away from resolv.conf. */
  public static List<Edit> leaveResolvConf(Place place) {
    Optional<Assignment> line = NetworkManagerConf.setting(place, "main", "dns");
    if (line.isPresent()) {
      return Words.replace(line.get().value(), "none");
    }
    return place.file(NetworkManagerConf.MAIN).value().stream()
        .map(NetworkManagerEdits::addToMain)
        .toList();
  }

  /** Blames a connection that ignores DHCP's nameservers, and says how to take them again. */
  public static void takeLease(Diagnosis.Draft draft, Located<String> connection) {
    String name = Printable.shellWord(connection.value());
    String commands =
        "nmcli connection modify %s ipv4.ignore-auto-dns no && nmcli connection up %s";
    draft
        .citing(
            connection.span(), "NetworkManager ignores DHCP's nameservers, and is given no others")
        .fix("take the nameservers from DHCP: " + commands.formatted(name, name));
  }

  private static Edit addToMain(Source file) {
    for (Span line : file.lines()) {
      if (line.trim().text().equals("[main]")) {
        return Edit.addLinesAfter(line, "dns=none");
      }
    }
    return Edit.append(file, "[main]\ndns=none");
  }
}
