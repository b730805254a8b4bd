package dev.whydns.rules.cluster;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.kubernetes.PodFailure;
import dev.whydns.machine.Activity;
import dev.whydns.machine.Inode;
import dev.whydns.rules.edits.ManifestEdits;
import dev.whydns.simulation.kubernetes.Kubelet;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import dev.whydns.text.Placeholders;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The kubelet's resolvConf names a file that does not exist, so it can start no pod, whatever the
 * pod's policy.
 */
public final class KubeletResolvConfMissing extends Diagnosis {
  static final Rule RULE = Rule.of("kubelet-resolv-conf-missing", KubeletResolvConfMissing::check);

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

  private static Stream<KubeletResolvConfMissing> check(Context context) {
    Map<FilePath, List<Evidence>> events = new TreeMap<>();
    context
        .places()
        .flatMap(place -> place.all(PodFailure.ResolvConfNotFound.class).stream())
        .forEach(
            event ->
                events
                    .computeIfAbsent(event.path(), path -> new ArrayList<>())
                    .add(event.evidence()));
    Map<Object, KubeletResolvConfMissing> found = new LinkedHashMap<>();
    Set<FilePath> settled = new HashSet<>();
    List<Place> nodes = context.places().filter(place -> place.kind() == Place.Kind.NODE).toList();
    for (Place node : nodes) {
      Fact<Word> setting = Kubelet.of(context.snapshot(), node).resolvConfSetting();
      boolean own =
          setting.assumptions().isEmpty()
              && (setting.isKnown() || !node.all(KubeletSettings.class).isEmpty());
      if (!own
          || setting
              .value()
              .filter(word -> word.is("") || Placeholders.isIn(word.text()))
              .isPresent()) {
        continue;
      }
      FilePath path =
          setting.value().map(word -> FilePath.of(word.text())).orElse(FilePath.RESOLV_CONF);
      // With one node, an event about a file that is there, or is no longer named, is a past one.
      settled.addAll(nodes.size() == 1 && setting.isKnown() ? events.keySet() : Set.of());
      onNode(context.snapshot(), node, setting, path, events.getOrDefault(path, List.of()))
          .ifPresent(
              diagnosis -> {
                found.putIfAbsent(diagnosis.evidence().get(0).span(), diagnosis);
                settled.add(path);
              });
    }
    events.forEach(
        (path, lines) -> {
          boolean there = nodes.size() == 1 && nodes.get(0).file(path).isKnown();
          if (!settled.contains(path) && !there) {
            found.put(
                path,
                new KubeletResolvConfMissing(
                    withFixes(draft("the kubelet", path).explaining(lines), path, List.of()),
                    path));
          }
        });
    return found.values().stream();
  }

  private static Optional<KubeletResolvConfMissing> onNode(
      Snapshot snapshot, Place node, Fact<Word> setting, FilePath path, List<Evidence> events) {
    Fact<Source> file = node.file(path);
    Fact<Boolean> resolved = Activity.of(node, Program.RESOLVED);
    boolean ownerStopped =
        Inode.resolve(node, path).folder().equals(RESOLVED_FOLDER) && resolved.is(false);
    if (file.isKnown() || (file.isUnknown() && events.isEmpty() && !ownerStopped)) {
      return Optional.empty();
    }
    Draft draft =
        draft(node.name().equals("host") ? "the kubelet" : "the kubelet of " + node.name(), path)
            .at(node);
    setting
        .value()
        .ifPresent(word -> draft.citing(word.span(), "the kubelet reads this file for every pod"));
    draft
        .citing(file.evidence())
        .citing(ownerStopped ? resolved.evidence() : List.of())
        .explaining(events);
    if (events.isEmpty()) {
      file.need().or(setting::need).ifPresent(draft::toBeConfirmedBy);
    }
    return Optional.of(
        new KubeletResolvConfMissing(
            withFixes(
                draft, path, ManifestEdits.setResolvConf(snapshot, node, FilePath.RESOLV_CONF)),
            path));
  }

  private static Draft draft(String kubelet, FilePath path) {
    return Diagnosis.error(
            kubelet
                + " takes the pods' resolver settings from "
                + path
                + ", which does not exist, so it can start no pod")
        .about(path);
  }

  private static Draft withFixes(Draft draft, FilePath path, List<Edit> toUsualFile) {
    if (path.equals(FilePath.RESOLV_CONF)) {
      return draft.fix("create " + path + " with the node's nameservers");
    }
    draft.fix(
        Fix.of(
                "set the kubelet's resolvConf to a file that lists the real upstream servers, such"
                    + " as /etc/resolv.conf, and restart it")
            .editing(toUsualFile));
    return draft.fix(
        path.folder().equals(RESOLVED_FOLDER)
            ? Fix.of("enable and start systemd-resolved, which writes this file")
                .costing("it may take over the node's own lookups")
            : Fix.of("create " + path)
                .costing("it must be kept in step with the node's nameservers"));
  }
}
