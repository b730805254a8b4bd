package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Severity;
import dev.whydns.symptom.ServerComplaint;
import dev.whydns.view.PlaceView;
import dev.whydns.view.Sighting;
import dev.whydns.view.Sightings;
import dev.whydns.view.programs.Servers;
import java.util.ArrayList;
import java.util.List;

/** A DNS server says why it fails, in its log or in an extended DNS error. */
public final class ServerStatesCause extends Diagnosis {
  static final Rule RULE =
      Topic.of(ServerComplaint.class).rule("server-states-cause", ServerStatesCause::find);

  private ServerStatesCause(Draft draft) {
    super(draft);
  }

  /** With their traces, it is reported as the consequence of a finding that blames the setting. */
  private static ServerStatesCause of(
      PlaceView here, ServerComplaint complaint, List<Sighting> failures) {
    Draft draft =
        Diagnosis.draft(failures.isEmpty() ? Severity.WARNING : Severity.ERROR, complaint.meaning())
            .at(here.place())
            .about(complaint.meaning())
            .citing(List.of(complaint.evidence()))
            .fix(complaint.remedy());
    failures.forEach(failure -> draft.explaining(failure.seen().evidence()));
    // A lookup that was aimed at some server may have gone past the one that complains.
    failures.stream()
        .filter(failure -> !failure.seen().serverChosen())
        .forEach(failure -> draft.breaking(failure.trace()));
    // The settings of a local server show the line to change.
    failures.stream()
        .flatMap(failure -> Servers.of(here.view()).unseenForwarder(failure.trace()).stream())
        .filter(need -> !need.equals(Servers.SOCKETS))
        .distinct()
        .forEach(draft::toBeConfirmedBy);
    return new ServerStatesCause(draft);
  }

  private static List<ServerStatesCause> find(Context context) {
    Sightings lookups = context.view().sightings();
    List<ServerStatesCause> found = new ArrayList<>();
    for (Place place : context.snapshot().places()) {
      for (ServerComplaint complaint : place.all(ServerComplaint.class)) {
        List<Sighting> failures =
            lookups.stream().filter(lookup -> complaint.accountsFor(lookup.seen())).toList();
        // A healthy server turns some queries away, so beside other lookups that is no news.
        boolean aboutOthers = complaint.zone().isPresent() && lookups.iterator().hasNext();
        if (!failures.isEmpty() || !aboutOthers) {
          found.add(of(context.view().at(place), complaint, failures));
        }
      }
    }
    return found;
  }
}
