package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.edits.NetworkManagerEdits;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.view.PlaceView;
import dev.whydns.view.programs.Servers;
import java.util.List;
import java.util.Optional;

/** resolv.conf gives no usable server, so clients ask loopback. */
public final class NoNameserver extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF
          .or(HostTopics.NO_RESOLV_CONF)
          .or(HostTopics.CLOSED_PORT)
          .ruleAtEachPlace("resolv-no-nameserver", NoNameserver::find);

  private final boolean fileMissing;

  private NoNameserver(PlaceView here, List<Evidence> symptoms) {
    super(describe(here).explaining(symptoms).fix(addServer(here.place())));
    this.fileMissing = here.place().file(FilePath.RESOLV_CONF).isAbsent();
  }

  /** Tells whether there is no resolv.conf at all. */
  public boolean fileMissing() {
    return fileMissing;
  }

  private static Optional<NoNameserver> find(PlaceView here) {
    boolean empty = ResolvFile.shown(here).filter(ResolvFile::hasNoServer).isPresent();
    boolean missing =
        here.place().file(FilePath.RESOLV_CONF).isAbsent() || DefaultServer.wasAsked(here);
    // A link to nothing has a diagnosis of its own.
    boolean link = here.path(FilePath.RESOLV_CONF).link().isPresent();
    if ((!empty && (!missing || link)) || DefaultServer.answers(here)) {
      return Optional.empty();
    }
    List<Evidence> symptoms = here.failures(here::usesResolvConf);
    return here.usesResolvConf() || !symptoms.isEmpty()
        ? Optional.of(new NoNameserver(here, symptoms))
        : Optional.empty();
  }

  private static Draft describe(PlaceView here) {
    Fact<Source> file = here.place().file(FilePath.RESOLV_CONF);
    String fault = file.isAbsent() ? "does not exist" : "has no usable nameserver";
    Draft draft =
        Diagnosis.error(
            "/etc/resolv.conf "
                + fault
                + ", so lookups go to loopback, where no DNS server is known to listen");
    Servers.of(here.view())
        .ignoredLease(here.place())
        .ifPresent(connection -> NetworkManagerEdits.takeLease(draft, connection));
    file.value()
        .map(source -> source.whole().trim().wholeLine())
        .ifPresent(line -> draft.citing(line, "no nameserver in this file can be used"));
    return draft
        .at(here.place())
        .about(FilePath.RESOLV_CONF)
        .restingOn(file)
        .breaking(here.traceOutsideName());
  }

  private static Fix addServer(Place place) {
    return Fix.of("add a line 'nameserver ADDRESS'")
        .askingFor(Words.SERVER, address -> ResolvEdits.append(place, "nameserver " + address));
  }
}
