package dev.whydns.parsers.cluster;

import dev.whydns.kubernetes.ClusterObject;
import dev.whydns.kubernetes.ManifestScope;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Service;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Whether the manifests are all that there is: the caller says so, and none was unreadable. */
public final class Completeness {
  /** These custom resources only describe Services that something else creates. */
  private static final Pattern MAKES_NO_SERVICE =
      Pattern.compile(
          ".*(?:Monitor|Rule|Policy|Route|Secret|Config|Binding|Role|Scaler|Object|Authentication)"
              + "|Certificate|Issuer|VirtualService|Sidecar|Middleware|ServiceProfile|Ingress");

  private boolean stated;
  private boolean lostText;

  private Completeness() {}

  public static Completeness of(SnapshotDraft snapshot) {
    return snapshot.workspace(Completeness.class, Completeness::new);
  }

  public void state() {
    stated = true;
  }

  /** Notes that a document could not be read, and so may hold any object. */
  public void loseText() {
    lostText = true;
  }

  static ManifestScope scope(SnapshotDraft snapshot, List<List<ClusterObject>> objects) {
    List<Metadata> open = new ArrayList<>();
    for (List<ClusterObject> candidates : objects) {
      if (candidates.get(0) instanceof Service service
          && (candidates.size() > 1 || Placeholders.isIn(service.metadata().qualifiedName()))) {
        open.add(service.metadata());
      }
    }
    boolean placed = !snapshot.shared(ManifestNamespace.class).isEmpty();
    Set<Metadata> unplaced = new HashSet<>();
    List<Metadata> makers = new ArrayList<>();
    for (Resource resource : ClusterDraft.of(snapshot).resources()) {
      if (!placed
          && resource.metadata().namespace().equals(Metadata.DEFAULT_NAMESPACE)
          && !resource.node().get("metadata", "namespace").isPresent()) {
        unplaced.add(resource.metadata());
      }
      if (ObjectReader.isCustom(resource) && !MAKES_NO_SERVICE.matcher(resource.kind()).matches()) {
        makers.add(resource.metadata());
      }
    }
    Completeness own = of(snapshot);
    return new ManifestScope(
        own.stated && !own.lostText, Set.copyOf(unplaced), List.copyOf(open), List.copyOf(makers));
  }
}
