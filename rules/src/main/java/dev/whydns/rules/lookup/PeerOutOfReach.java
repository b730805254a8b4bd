package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.ContainerTopics;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import dev.whydns.view.Sighting;
import dev.whydns.view.View;
import dev.whydns.view.container.ContainerView;
import dev.whydns.view.container.Separation;
import dev.whydns.view.names.NameFault;
import java.util.List;
import java.util.Optional;

/** A container's name exists only for those that share a user-defined network with it. */
public final class PeerOutOfReach extends Diagnosis {
  static final Rule RULE =
      ContainerTopics.FAILURE_AND_CONTAINERS
          .or(ContainerTopics.COMPOSE)
          .rule("container-on-other-network", PeerOutOfReach::find);

  private static final String SHARE = "put both containers on one user-defined network";

  private PeerOutOfReach(Draft draft) {
    super(draft);
  }

  private static List<PeerOutOfReach> find(Context context) {
    View view = context.view();
    List<ContainerView> all = ContainerView.all(view);
    List<PeerOutOfReach> found =
        NameFaults.describeAll(
            context,
            NameFault.Kind.OTHER_NETWORK,
            SHARE,
            (draft, fault) -> new PeerOutOfReach(draft));
    for (Sighting failure : NameFaults.otherDenials(context).where(it -> asksOwnServer(it, view))) {
      DomainName name = failure.seen().domainName();
      ContainerView.at(failure.place())
          .flatMap(
              asker -> Separation.of(asker, name, all).map(apart -> describe(asker, name, apart)))
          .or(
              () ->
                  all.stream()
                      .filter(peer -> peer.isCalled(name) && isTypedOnHostOf(peer, failure, view))
                      .findFirst()
                      .map(peer -> describeOnHost(name, peer)))
          .map(draft -> draft.at(failure.place()).about(name).explaining(failure.seen().evidence()))
          .ifPresent(draft -> found.add(new PeerOutOfReach(draft)));
    }
    return found;
  }

  private static boolean asksOwnServer(Sighting sighting, View view) {
    return !sighting.seen().serverChosen()
        || view.at(sighting.place()).nameservers().stream()
            .anyMatch(
                own -> sighting.seen().server().equals(Optional.of(Endpoint.dns(own.value()))));
  }

  private static boolean isTypedOnHostOf(ContainerView peer, Sighting failure, View view) {
    List<IpAddress> servers = Located.values(view.at(failure.place()).nameservers());
    return peer.place().node().equals(Optional.of(failure.place()))
        && failure.seen().domainName().labelCount() == 1
        && failure.seen().program().matches("getent|ping|dig|host|nslookup")
        && !servers.isEmpty()
        && !servers.contains(IpAddress.of("127.0.0.11"));
  }

  private static Draft describeOnHost(DomainName name, ContainerView peer) {
    Optional<Word> port =
        peer.publishedPorts(false).values().stream().filter(it -> !it.is("")).findFirst();
    return Diagnosis.error(name + " is a container's name, which its host does not know")
        .citing(peer.networkLine(), "only containers on this network can look it up")
        .fix(
            port.map(it -> "on the host, connect to localhost:" + it)
                .orElse("publish a port of " + peer + ", and on the host connect to localhost"));
  }

  private static Draft describe(ContainerView asker, DomainName name, Separation apart) {
    Draft draft =
        Diagnosis.error("%s cannot look up %s, because %s".formatted(asker, name, apart.cause()))
            .citing(apart.evidence());
    asker.unconfirmedBy().ifPresent(draft::toBeConfirmedBy);
    Optional<Word> network = apart.networkToJoin().filter(any -> asker.canJoinNetworks());
    if (network.isEmpty()) {
      return draft.fix(SHARE);
    }
    String connect =
        ContainerView.command(
            asker.place(), "network connect " + Printable.shellWord(network.get().text()));
    return draft.fix("put %s on that network: %s".formatted(asker, connect));
  }
}
