package dev.whydns.rules.cluster;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.whydns.cluster.KubeletView;
import dev.whydns.cluster.PodFailure;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.rules.topic.ClusterTopics;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.view.View;
import dev.whydns.view.cluster.ClusterView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The kubelet's resolvConf names a file that does not exist, so it can start no pod, whatever the
 * pod's policy.
 */
public final class KubeletResolvConfMissing extends Diagnosis {
  static final Rule RULE =
      ClusterTopics.KUBELET
          .or(Topic.of(PodFailure.ResolvConfNotFound.class))
          .rule("kubelet-resolv-conf-missing", KubeletResolvConfMissing::check);

  private static final FilePath RESOLVED_FOLDER = FilePath.of("/run/systemd/resolve");

  private final FilePath path;

  private KubeletResolvConfMissing(Draft draft, FilePath path) {
    super(draft);
    this.path = path;
  }

  /** Returns the file that does not exist. */
  public FilePath path() {
    return path;
  }

  private static List<KubeletResolvConfMissing> check(Context context) {
    ListMultimap<FilePath, Evidence> events = MultimapBuilder.treeKeys().arrayListValues().build();
    context
        .places()
        .flatMap(place -> place.all(PodFailure.ResolvConfNotFound.class).stream())
        .forEach(event -> events.put(event.path(), event.evidence()));
    List<Place> nodes = context.places().filter(place -> place.kind() == Place.Kind.NODE).toList();
    List<KubeletResolvConfMissing> found = new ArrayList<>();
    // Nodes that share a setting share the fault.
    Set<Span> blamed = new HashSet<>();
    for (Place node : nodes) {
      checkNode(context.view(), node, events)
          .filter(fault -> blamed.add(fault.evidence().get(0).span()))
          .ifPresent(found::add);
    }
    for (FilePath path : events.keySet()) {
      boolean reported = found.stream().anyMatch(fault -> fault.path.equals(path));
      if (!reported && !(nodes.size() == 1 && isOutdated(context.view(), nodes.get(0), path))) {
        Draft draft = describe("the kubelet", path).explaining(events.get(path));
        found.add(new KubeletResolvConfMissing(addFixes(draft, path, List.of()), path));
      }
    }
    return found;
  }

  private static Optional<KubeletResolvConfMissing> checkNode(
      View view, Place node, ListMultimap<FilePath, Evidence> allEvents) {
    KubeletView kubelet = ClusterView.of(view).kubelet(node);
    if (kubelet.resolvConfPath().isEmpty()) {
      return Optional.empty();
    }
    FilePath path = kubelet.resolvConfPath().get();
    Fact<Source> file = node.file(path);
    List<Evidence> events = allEvents.get(path);
    Fact<Boolean> resolved = kubelet.resolvConfWriterRuns();
    boolean writerStopped = resolved.is(false);
    if (file.isKnown() || (file.isUnknown() && events.isEmpty() && !writerStopped)) {
      return Optional.empty();
    }
    Fact<Word> setting = kubelet.resolvConfSetting();
    Draft draft =
        describe(
            node.name().equals("host") ? "the kubelet" : "the kubelet of " + node.name(), path);
    setting
        .value()
        .ifPresent(word -> draft.citing(word.span(), "the kubelet reads this file for every pod"));
    draft
        .at(node)
        .citing(file.evidence())
        .citing(writerStopped ? resolved.evidence() : List.of())
        .explaining(events);
    if (events.isEmpty()) {
      file.need().or(setting::need).ifPresent(draft::toBeConfirmedBy);
    }
    List<Edit> toUsualFile =
        ManifestEdits.setResolvConf(view.snapshot(), kubelet, FilePath.RESOLV_CONF);
    return Optional.of(new KubeletResolvConfMissing(addFixes(draft, path, toUsualFile), path));
  }

  /** An event is from the past if its file exists now, or if the kubelet now names another. */
  private static boolean isOutdated(View view, Place onlyNode, FilePath path) {
    KubeletView kubelet = ClusterView.of(view).kubelet(onlyNode);
    return onlyNode.file(path).isKnown()
        || (kubelet.resolvConfSetting().isKnown() && kubelet.resolvConfPath().isPresent());
  }

  private static Draft describe(String kubelet, FilePath path) {
    String message =
        "%s takes the pods' resolver settings from %s, which does not exist, so it can start no"
            + " pod";
    return error(message.formatted(kubelet, path)).about(path);
  }

  private static Draft addFixes(Draft draft, FilePath path, List<Edit> toUsualFile) {
    if (path.equals(FilePath.RESOLV_CONF)) {
      return draft.fix("create " + path + " with the node's nameservers");
    }
    String setOther =
        "set the kubelet's resolvConf to a file that lists the real upstream servers, such as"
            + " /etc/resolv.conf, and restart it";
    Fix create =
        path.folder().equals(RESOLVED_FOLDER)
            ? Fix.of("enable and start systemd-resolved, which writes this file")
                .costing("it may take over the node's own lookups")
            : Fix.of("create " + path)
                .costing("it must be kept in step with the node's nameservers");
    return draft.fix(Fix.of(setOther).editing(toUsualFile)).fix(create);
  }
}
