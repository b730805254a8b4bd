package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.view.PlaceView;
import dev.whydns.view.programs.Intermediaries;
import dev.whydns.view.programs.StoppedVpn;
import java.util.List;
import java.util.Optional;

/** A VPN is down, and resolv.conf still sends every query to its nameserver. */
public final class VpnLeftBehind extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF.ruleAtEachPlace("resolv-vpn-left-behind", VpnLeftBehind::find);

  private VpnLeftBehind(Draft draft) {
    super(draft);
  }

  private static Optional<VpnLeftBehind> find(PlaceView here) {
    List<StoppedVpn> stopped = Intermediaries.at(here).stoppedVpns();
    if (stopped.isEmpty() || here.seen().anyMatch(seen -> showsReply(seen, stopped.get(0), here))) {
      return Optional.empty();
    }
    StoppedVpn vpn = stopped.get(0);
    Located<IpAddress> server = vpn.nameserver();
    boolean alone = stopped.size() == here.nameservers().size();
    List<Evidence> failures =
        here.seenLines(
            seen -> seen.mayHaveGotNoReply() && (seen.serverChosen() ? isAt(seen, server) : alone));
    Draft draft =
        Diagnosis.draft(
                alone ? Severity.ERROR : Severity.WARNING,
                "%s is down, but its nameserver %s is still in resolv.conf"
                    .formatted(vpn.name(), server.value()))
            .at(here.place())
            .citing(server.span(), "this can be reached only through the VPN")
            .citing(List.of(vpn.sign()))
            .explaining(failures);
    if (failures.isEmpty()) {
      draft.toBeConfirmedBy(new Need("dig @" + server.value()));
    }
    draft.fix(
        alone
            ? Fix.of("put the local network's nameserver in its place")
                .askingFor(Words.SERVER, other -> ResolvEdits.replaceServer(server.span(), other))
            : Fix.of("delete it").editing(ResolvEdits.deleteServer(server.span())));
    vpn.restart().ifPresent(command -> draft.fix("connect again: " + command));
    return Optional.of(new VpnLeftBehind(draft));
  }

  /** The network may have a way to that server of its own, as at the office. */
  private static boolean showsReply(SeenLookup seen, StoppedVpn vpn, PlaceView here) {
    return seen.result().provesReply(seen.server().isPresent())
        && (isAt(seen, vpn.nameserver())
            || (seen.server().isEmpty()
                && here.nameservers().size() == 1
                && !here.trace(seen).queries().isEmpty()));
  }

  private static boolean isAt(SeenLookup seen, Located<IpAddress> server) {
    return seen.server().map(Endpoint::address).equals(Optional.of(server.value()));
  }
}
