package dev.whydns.cluster;

import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Word;
import java.util.List;

/** What the kubelet's limits cut from the resolv.conf of pods. */
public interface ResolverCut {
  /** Returns the pod, or the node whose future pods lose this. */
  Place place();

  /** Returns the pods whose resolver is cut in the same way. */
  default List<Place> alike() {
    return List.of(place());
  }

  List<Word> nameservers();

  List<Word> searchDomains();

  /** Returns the settings and files that the kubelet built the lists from. */
  Fact<?> basis();
}
