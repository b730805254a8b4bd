package dev.whydns.rules.lookup;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.symptom.UntracedLookup;
import dev.whydns.view.PlaceView;
import dev.whydns.view.Sighting;
import dev.whydns.view.names.KnownNames;
import dev.whydns.view.names.NeededNames;
import dev.whydns.view.programs.Intermediaries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The failure's own line shows a name, or a server, that is used where it means nothing. */
public final class MisdirectedLookup extends Diagnosis {
  static final Rule RULE =
      Topic.of(SeenLookup.class, UntracedLookup.class)
          .rule("lookup-misdirected", MisdirectedLookup::find);

  private static final IpAddress EMBEDDED = IpAddress.of("127.0.0.11");
  private static final Set<String> PUBLIC_RESOLVERS =
      Set.of(
          "8.8.8.8",
          "8.8.4.4",
          "1.1.1.1",
          "1.0.0.1",
          "9.9.9.9",
          "208.67.222.222",
          "208.67.220.220",
          "114.114.114.114",
          "223.5.5.5");
  private static final Set<String> OWN_NAME_ASKERS =
      Set.of(SeenLookup.GET_LOCAL_HOST, "sudo", "hostname");
  private static final Need RESOLV_CONF = Need.file(FilePath.RESOLV_CONF);

  private MisdirectedLookup(Draft draft, Place place) {
    super(draft.at(place));
  }

  private static List<MisdirectedLookup> find(Context context) {
    List<MisdirectedLookup> found = new ArrayList<>();
    NeededNames needed = NeededNames.of(context.view());
    for (PlaceView here : context.view().places()) {
      // Given the resolv.conf, other rules trace the lookup and blame a line.
      if (here.place().file(FilePath.RESOLV_CONF).isUnknown()) {
        for (Sighting failure :
            here.sightings().where(it -> isDenial(it) && !needed.explains(it))) {
          SeenLookup seen = failure.seen();
          ofName(seen)
              .or(() -> seen.server().flatMap(server -> atServer(seen, server.address())))
              .map(
                  draft ->
                      draft
                          .about(seen.name())
                          .explaining(seen.evidence())
                          .explaining(repeats(here, seen)))
              .ifPresent(draft -> found.add(new MisdirectedLookup(draft, here.place())));
        }
      }
      for (UntracedLookup failure : here.place().all(UntracedLookup.class)) {
        boolean directiveBlamed =
            !Intermediaries.at(here).nginxResolvers().isEmpty()
                && here.nameservers().stream().anyMatch(it -> !it.value().equals(EMBEDDED));
        if (missesEmbeddedServer(failure) && !directiveBlamed) {
          found.add(new MisdirectedLookup(describeNginx(here, failure), here.place()));
        }
      }
    }
    return found;
  }

  /** A program words one failure in several ways, of which only one may give the cause away. */
  private static List<Evidence> repeats(PlaceView here, SeenLookup seen) {
    return here.sightings()
        .where(other -> isDenial(other) && other.seen().name().equals(seen.name()))
        .where(other -> other.seen().server().equals(seen.server()))
        .failures(trace -> true);
  }

  private static boolean isDenial(Sighting sighting) {
    return sighting.mayBeDenied() && !sighting.seen().serverChosen();
  }

  private static Optional<Draft> ofName(SeenLookup seen) {
    String name = seen.name();
    if (KnownNames.isHostAlias(seen.domainName())) {
      String message =
          "%s is not defined here: only containers have it, and on Linux only if they ask for it";
      return Optional.of(
          Diagnosis.error(message.formatted(name))
              .toBeConfirmedBy(Need.file(FilePath.HOSTS))
              .fix(
                  "in a container, add %s:host-gateway by --add-host or extra_hosts"
                      .formatted(name))
              .fix("outside a container, use localhost")
              .fix("for a resolver that reads no hosts file, as nginx's, use the host's address"));
    }
    if (name.matches("(?=.*\\d)[0-9a-f]{12}") && !OWN_NAME_ASKERS.contains(seen.program())) {
      return Optional.of(
          Diagnosis.error(name + " is a container's ID, which is its host name but unknown here")
              .toBeConfirmedBy(new Need("docker ps -a"))
              .fix("have the server in that container announce a name that its clients know"));
    }
    if (seen.program().equals(SeenLookup.KUBELET_CLIENT)) {
      return Optional.of(
          Diagnosis.error(name + " is a node's name, which the DNS server that is asked lacks")
              .toBeConfirmedBy(new Need("kubectl get nodes -o wide"))
              .fix("start the client with --kubelet-preferred-address-types=InternalIP")
              .fix("add the nodes' names to DNS, or to the hosts plugin of CoreDNS"));
    }
    if (KnownNames.isPodName(seen.domainName()) && !OWN_NAME_ASKERS.contains(seen.program())) {
      return Optional.of(
          Diagnosis.error(name + " is a pod's host name, for which the cluster's DNS has no record")
              .toBeConfirmedBy(new Need("kubectl get pods -A -o wide"))
              .fix("have the pod announce its address, or use the name of a Service"));
    }
    return Optional.empty();
  }

  private static Optional<Draft> atServer(SeenLookup seen, IpAddress server) {
    if (KnownNames.isClusterName(seen.domainName()) && isOutsideAnyCluster(server)) {
      String message = "only the cluster's DNS knows %s, but %s is asked";
      return Optional.of(
          Diagnosis.error(message.formatted(seen.name(), server))
              .toBeConfirmedBy(RESOLV_CONF)
              .fix(
                  "give the pod dnsPolicy ClusterFirst, or with hostNetwork"
                      + " ClusterFirstWithHostNet")
              .fix("outside a pod, as for an image pull or a mount, use the Service's address"));
    }
    if (KnownNames.isPrivateName(seen.domainName())
        && PUBLIC_RESOLVERS.contains(server.toString())) {
      String message = "%s is a private name, but the public resolver %s is asked";
      return Optional.of(
          Diagnosis.error(message.formatted(seen.name(), server))
              .toBeConfirmedBy(RESOLV_CONF)
              .fix("give the program the nameserver that holds the name, and no public one"));
    }
    return Optional.empty();
  }

  private static boolean isOutsideAnyCluster(IpAddress server) {
    return PUBLIC_RESOLVERS.contains(server.toString())
        || server.equals(EMBEDDED)
        || server.equals(IpAddress.of("127.0.0.53"));
  }

  private static boolean missesEmbeddedServer(UntracedLookup failure) {
    return failure.program().equals(SeenLookup.NGINX_RESOLVER)
        && failure.result() == Result.PORT_CLOSED
        && failure.server().map(Endpoint::address).equals(Optional.of(EMBEDDED));
  }

  private static Draft describeNginx(PlaceView here, UntracedLookup refused) {
    return Diagnosis.error(
            "nginx's resolver directive names 127.0.0.11, which is there only on a user-defined"
                + " Docker network: not on the default bridge, under Podman or in a pod")
        .about(EMBEDDED)
        .explaining(refused.evidence())
        .explaining(
            here.failures(
                seen -> seen.program().equals(refused.program()) && seen.mayHaveGotNoReply()))
        .fix("set resolver to the nameserver in the container's /etc/resolv.conf");
  }
}
