package dev.whydns.rules.nss;

import dev.whydns.source.Evidence;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The lookups in the input that went through the C library, and so through nsswitch.conf. */
final class LibcLookups {
  private static final Set<Client> THROUGH_LIBC = Set.of(Client.GLIBC, Client.JDK, Client.GO_CGO);

  private LibcLookups() {}

  static Stream<SeenLookup> at(PlaceView here) {
    return here.place().all(SeenLookup.class).stream().filter(LibcLookups::includes);
  }

  static List<Evidence> failures(PlaceView here) {
    return here.failures(LibcLookups::includes);
  }

  private static boolean includes(SeenLookup seen) {
    return !seen.serverChosen() && seen.client().map(THROUGH_LIBC::contains).orElse(true);
  }
}
