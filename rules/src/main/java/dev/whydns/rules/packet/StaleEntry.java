package dev.whydns.rules.packet;

import com.google.common.collect.Iterables;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.view.PlaceView;
import dev.whydns.view.datapath.ConnectionTable;
import dev.whydns.view.datapath.Datapath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A UDP flow still goes to an endpoint that its service has lost. */
public final class StaleEntry extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.CONNECTION_ENTRIES.rule("conntrack-stale-entry", StaleEntry::find);
  private static final int ENDPOINTS_CITED = 2;

  private final IpAddress endpoint;

  private StaleEntry(PlaceView node, ConnectionTable.Stale entry) {
    super(
        describe(node, entry)
            .fix(delete(entry))
            .fix("restart the client, so that it opens a new flow"));
    this.endpoint = entry.server();
  }

  /** Returns where the flow still goes: the service's own address if it was never translated. */
  public IpAddress endpoint() {
    return endpoint;
  }

  private static List<StaleEntry> find(Context context) {
    Datapath datapath = Datapath.of(context.view());
    List<StaleEntry> found = new ArrayList<>();
    for (PlaceView node : context.view().places()) {
      datapath
          .connectionTable(node.place())
          .staleEntries()
          .forEach(entry -> found.add(new StaleEntry(node, entry)));
    }
    return found;
  }

  private static Draft describe(PlaceView node, ConnectionTable.Stale entry) {
    Datapath datapath = Datapath.of(node.view());
    Optional<Place> sender = node.hostOf(entry.client().address());
    String client = sender.map(Place::toString).orElse(entry.client().address().toString());
    String fate =
        entry.server().equals(entry.service().address())
            ? "stay untranslated, as they began before the service had its rules"
            : "still go to " + entry.server() + ", which is no longer an endpoint";
    String message = "queries from %s (port %s) to %s %s, and each one keeps the entry alive";
    Draft draft =
        warning(message.formatted(client, entry.client().port(), entry.service(), fate))
            .at(node.place())
            .about(entry.service() + " " + entry.server())
            .citing(entry.span(), "the entry leads to " + entry.server())
            .explaining(datapath.lostLookups(place -> sender.orElse(place).equals(place)));
    List<Located<IpAddress>> endpoints =
        datapath.kernelOf(node.place()).services().endpoints(entry.service());
    for (Located<IpAddress> current : Iterables.limit(endpoints, ENDPOINTS_CITED)) {
      draft.citing(current.span(), current.value() + " is an endpoint now");
    }
    return draft;
  }

  private static String delete(ConnectionTable.Stale entry) {
    return "delete the entry: conntrack -D -p udp --orig-dst %s --reply-src %s"
        .formatted(entry.service().address(), entry.server());
  }
}
