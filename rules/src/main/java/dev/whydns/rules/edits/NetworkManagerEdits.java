package dev.whydns.rules.edits;

import dev.whydns.netconfig.NetworkManagerConf;
import dev.whydns.resolved.Assignment;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** Edits of NetworkManager.conf. */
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

  private static Edit addToMain(Source file) {
    for (Span line : file.lines()) {
      if (line.trim().text().equals("[main]")) {
        return Edit.addLinesAfter(line, "dns=none");
      }
    }
    return Edit.append(file, "[main]\ndns=none");
  }
}
