package dev.whydns.rules.topic;

import dev.whydns.docker.ContainerRuntime;
import dev.whydns.docker.Selinux;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.ClusterObject;
import dev.whydns.kubernetes.ClusterResolver;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.kubernetes.NeededHosts;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.ShownPlatform;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.RouteTable;
import dev.whydns.podnet.PodNetwork;
import dev.whydns.snapshot.Place;

/** The inputs that the rules about clusters and their networks look at. */
public final class ClusterTopics {
  public static final Topic OBJECTS =
      snapshot -> !Cluster.of(snapshot).all(ClusterObject.class).isEmpty();
  public static final Topic POLICIES =
      snapshot -> !Cluster.of(snapshot).all(NetworkPolicy.class).isEmpty();
  public static final Topic PODS = Topic.anyPlace(place -> place.kind() == Place.Kind.POD);
  public static final Topic NEEDED_NAMES = Topic.of(NeededHosts.class);

  public static final Topic PLATFORM = Topic.of(ShownPlatform.class);

  public static final Topic LISTINGS = snapshot -> Cluster.of(snapshot).hasListings();

  public static final Topic DNS_PODS =
      Topic.anyPlace(place -> Pod.of(place).filter(Pod::isDnsServer).isPresent());

  public static final Topic KUBELET = Topic.of(KubeletSettings.class);
  public static final Topic RUNTIME = Topic.of(ContainerRuntime.class, Selinux.class);

  /** What a kubelet gives to pods, or was seen to. */
  public static final Topic GIVEN_TO_PODS =
      KUBELET.or(Topic.anyPlace(place -> ClusterResolver.seenIn(place).isPresent()));

  public static final Topic POD_RANGES = snapshot -> !PodNetwork.of(snapshot).podRanges().isEmpty();

  /** A configured range, or the routes and addresses that may show a bridge's. */
  public static final Topic RANGES_OR_LINKS =
      Topic.of(RouteTable.class, AddressTable.class)
          .or(snapshot -> !PodNetwork.of(snapshot).ranges().isEmpty());

  private ClusterTopics() {}
}
