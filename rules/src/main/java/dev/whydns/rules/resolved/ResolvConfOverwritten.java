package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.NetworkManagerEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Located;
import dev.whydns.text.Prose;
import dev.whydns.view.PlaceView;
import dev.whydns.view.programs.Servers;
import dev.whydns.view.resolved.NextResolvConf;
import dev.whydns.view.resolved.Resolved;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** {@code resolv-will-be-overwritten}: a manager will rewrite resolv.conf with other values. */
public final class ResolvConfOverwritten extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF.ruleAtEachPlace(
          "resolv-will-be-overwritten", ResolvConfOverwritten::find);

  private static final int MOST_SERVERS = 3;
  private static final String NETWORK_MANAGER = "NetworkManager";

  /** How each manager is given the wanted values. */
  private static final Map<String, String> REMEDIES =
      Map.of(
          Resolved.NAME,
          "set DNS= and Domains= in " + Resolved.MAIN_FILE + " or on the link",
          NETWORK_MANAGER,
          "put them in the connection: nmcli connection modify NAME ipv4.dns ... ipv4.dns-search"
              + " ... ipv4.ignore-auto-dns yes",
          "ifup",
          "put them in the interface file as DNS1, DNS2 and DOMAIN, or set PEERDNS=no there",
          "dhclient",
          "put them in dhclient.conf: supersede domain-name-servers ...;");

  private final String writer;
  private final List<IpAddress> lostServers;

  private ResolvConfOverwritten(Draft draft, NextResolvConf next) {
    super(draft);
    this.writer = next.writer();
    this.lostServers = Located.values(next.lostServers());
  }

  /** Returns the name of the manager. */
  public String writer() {
    return writer;
  }

  /** Returns the nameservers that are known to go. */
  public List<IpAddress> lostServers() {
    return lostServers;
  }

  private static Optional<ResolvConfOverwritten> find(PlaceView here) {
    NextResolvConf next = Servers.of(here.view()).nextResolvConf(here.place()).orElse(null);
    if (next == null) {
      return Optional.empty();
    }
    List<Located<?>> lost = new ArrayList<>(next.lostServers());
    lost.addAll(next.lostDomains());
    List<IpAddress> present = Located.values(next.presentServers());
    List<Located<IpAddress>> added =
        next.servers().stream()
            .limit(MOST_SERVERS)
            .filter(server -> !present.contains(server.value()))
            .toList();
    if (lost.isEmpty() && added.isEmpty()) {
      return Optional.empty();
    }
    Place place = here.place();
    Draft draft = describe(next, lost, added).at(place);
    draft.fix(keeping(place, next)).fix(handsOff(place, next.writer()));
    return Optional.of(new ResolvConfOverwritten(draft, next));
  }

  private static Draft describe(
      NextResolvConf next, List<Located<?>> lost, List<Located<IpAddress>> added) {
    StringJoiner changes = new StringJoiner(", and ");
    if (!lost.isEmpty()) {
      changes.add("drop " + Prose.list(lost));
    }
    if (!added.isEmpty()) {
      changes.add("put in " + Prose.list(added));
    }
    String message =
        "%s will rewrite /etc/resolv.conf at the next restart or change of network, and %s";
    Draft draft = Diagnosis.warning(message.formatted(next.writer(), changes)).about(next.writer());
    added.forEach(server -> draft.citing(server.span(), next.writer() + " writes this server"));
    draft.citing(next.evidence());
    lost.forEach(value -> draft.citing(value.span(), "this will be lost"));
    if (!next.presentServers().isEmpty()) {
      draft.citing(next.presentServers().get(0).span(), "the file lists this now");
    }
    if (added.isEmpty() && !next.servers().isEmpty()) {
      draft.assuming(Assumption.ALL_LINKS_SHOWN);
    }
    return draft.restingOn(next.manages());
  }

  /** Puts the present servers in the place of those that the manager is configured with. */
  private static Fix keeping(Place place, NextResolvConf next) {
    String remedy = REMEDIES.getOrDefault(next.writer(), "put them in its settings");
    Fix fix = Fix.of("to keep the present values, " + remedy);
    List<Located<IpAddress>> configured = next.servers();
    List<IpAddress> present = Located.values(next.presentServers());
    if (!next.lostDomains().isEmpty()
        || configured.size() != present.size()
        || !configured.stream().allMatch(server -> Words.isInFile(server.span(), place))) {
      return fix;
    }
    List<Edit> edits = new ArrayList<>();
    for (int at = 0; at < present.size(); at++) {
      if (!configured.get(at).value().equals(present.get(at))) {
        edits.add(Edit.replace(configured.get(at).span(), present.get(at).toString()));
      }
    }
    return fix.editing(edits);
  }

  private static Fix handsOff(Place place, String writer) {
    Fix fix =
        writer.equals(NETWORK_MANAGER)
            ? Fix.of("set dns=none under [main] in NetworkManager.conf")
                .editing(NetworkManagerEdits.leaveResolvConf(place))
            : Fix.of("keep " + writer + " away from the file, and maintain it yourself");
    return fix.costing("the file does not follow changes of network");
  }
}
