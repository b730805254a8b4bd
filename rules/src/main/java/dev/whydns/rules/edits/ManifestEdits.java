package dev.whydns.rules.edits;

import dev.whydns.cluster.KubeletView;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Edits of Kubernetes objects and of the kubelet's settings, in YAML or JSON. */
public final class ManifestEdits {
  private static final Pattern YAML_KEY = Pattern.compile("\\w++: .*+");

  private ManifestEdits() {}

  /** Sets the policy where it is written, or else beside {@code hostNetwork}. */
  public static List<Edit> setDnsPolicy(Place place, String policy) {
    Optional<PodSpec> spec = Pod.of(place).flatMap(Pod::spec).filter(PodSpec::isWhole);
    return spec.flatMap(PodSpec::dnsPolicy)
        .map(written -> List.of(Edit.replace(written.span(), policy)))
        .or(
            () ->
                spec.flatMap(PodSpec::hostNetwork)
                    .map(sibling -> addField(sibling.span(), "dnsPolicy", policy)))
        .orElse(List.of());
  }

  /** Replaces a scalar, and any quotes around it, with a number. */
  public static List<Edit> setNumber(Span scalar, int number) {
    String text = scalar.source().text();
    int quotes = text.startsWith("\"", scalar.end()) || text.startsWith("'", scalar.end()) ? 1 : 0;
    return List.of(
        Edit.replace(
            scalar.source().span(scalar.start() - quotes, scalar.end() + quotes),
            String.valueOf(number)));
  }

  /** Points a kubelet at another resolv.conf. */
  public static List<Edit> setResolvConf(Snapshot snapshot, KubeletView kubelet, FilePath path) {
    Fact<Word> now = kubelet.resolvConfSetting();
    if (now.value().isPresent()) {
      return replaceKubeletValue(snapshot, now.value().get(), path);
    }
    return kubelet.clusterDomain().value().stream()
        .filter(sibling -> isConfigured(snapshot, sibling))
        .flatMap(sibling -> addField(sibling.span(), "resolvConf", path).stream())
        .toList();
  }

  /**
   * Replaces a value of the kubelet's in every file and object that gives it. What a process list
   * or a pod shows of it follows from those.
   */
  public static List<Edit> replaceKubeletValue(Snapshot snapshot, Word value, Object other) {
    return configured(snapshot)
        .filter(word -> word.is(value.text()))
        .flatMap(word -> Words.replace(word, other).stream())
        .toList();
  }

  private static boolean isConfigured(Snapshot snapshot, Word value) {
    return configured(snapshot).anyMatch(value::equals);
  }

  private static Stream<Word> configured(Snapshot snapshot) {
    return Stream.concat(
            snapshot.shared(KubeletSettings.class).stream(),
            snapshot.places().stream().flatMap(place -> place.all(KubeletSettings.class).stream()))
        .filter(settings -> settings.layer() != KubeletSettings.Layer.PROCESS)
        .flatMap(
            settings ->
                Stream.of(
                        settings.clusterDns().map(Located::value).orElse(List.of()).stream(),
                        settings.clusterDomain().stream(),
                        settings.resolvConf().stream())
                    .flatMap(words -> words));
  }

  /** Adds a field to the mapping that holds a scalar. A mapping in YAML's flow style gets none. */
  private static List<Edit> addField(Span sibling, String key, Object value) {
    Span line = sibling.wholeLine();
    String before = line.part(0, sibling.start() - line.start()).text();
    if (before.matches(".*\":\\s*+\"?")) {
      Span quoted =
          before.endsWith("\"") ? line.source().span(sibling.start(), sibling.end() + 1) : sibling;
      return List.of(Edit.insertAfter(quoted, ", \"" + key + "\": \"" + value + "\""));
    }
    return YAML_KEY.matcher(before.stripLeading()).matches() && !before.contains("{")
        ? List.of(Edit.addLinesAfter(sibling, key + ": " + value))
        : List.of();
  }
}
