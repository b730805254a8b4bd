package dev.whydns.parsers.gitops;

import dev.whydns.parsers.draft.Bearing;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the documents that tell Helm, Flux, Argo CD, kustomize or Talos what to deploy. */
public final class Deployments {
  private static final Pattern CHART_VALUES =
      Pattern.compile("(?m)^(?:(?:rke2-)?coredns:|servers:)\\s");
  private static final Pattern CHART_NAME = Pattern.compile("(?:.*/)?(?:rke2-)?coredns");
  private static final Pattern WRAPPER =
      Pattern.compile(
          "Helm(?:Release|Chart|ChartConfig)|Application(?:Set)?|Kustomization|Component");

  /** One installation of a chart. What its document does not say is empty. */
  private record ChartRelease(String chart, String name, String namespace, YamlNode values) {}

  private final SnapshotDraft snapshot;

  private Deployments(SnapshotDraft snapshot) {
    this.snapshot = snapshot;
  }

  /** Tells whether a text is the CoreDNS chart's values or Talos's settings, which name no kind. */
  public static boolean recognises(Source source) {
    String text = source.text();
    return (text.contains("plugins:")
            && text.contains("zones:")
            && CHART_VALUES.matcher(text).find())
        || Talos.recognises(text);
  }

  /**
   * Returns the documents, with the objects of each release of CoreDNS in place of that release.
   */
  public static List<YamlNode> expand(
      List<YamlNode> documents, PlaceDraft place, SnapshotDraft snapshot) {
    List<YamlNode> expanded = new ArrayList<>();
    for (YamlNode document : documents) {
      Talos.of(snapshot).read(document, place);
      expanded.addAll(new Deployments(snapshot).expand(document));
    }
    return expanded;
  }

  private List<YamlNode> expand(YamlNode document) {
    List<YamlNode> objects = new ArrayList<>();
    for (ChartRelease release : releasesIn(document)) {
      // A chart that depends on CoreDNS has its values under that name.
      YamlNode values =
          Stream.of(release.values().get("coredns"), release.values().get("rke2-coredns"))
              .filter(CoreDnsChart::takes)
              .findFirst()
              .orElse(release.values());
      if (CoreDnsChart.takes(values)
          || (values.isMapping() && CHART_NAME.matcher(release.chart()).matches())) {
        String text = CoreDnsChart.manifests(values, release.name(), release.namespace());
        objects.addAll(parse(rendered(text, List.of(values.span(), document.span())), snapshot));
      }
    }
    if (!objects.isEmpty()) {
      return objects;
    }
    String kind = document.get("kind").text();
    if (WRAPPER.matcher(kind).matches()) {
      String reason =
          document.get("apiVersion").text().startsWith("kustomize.config")
              ? "this DNS setting was not applied; --render builds each overlay with kustomize"
              : "whydns does not know what this " + kind + " makes of this DNS setting";
      Bearing.firstSetting(document.span())
          .ifPresent(at -> snapshot.skip(Problem.info(at, reason)));
    }
    return List.of(document);
  }

  private List<ChartRelease> releasesIn(YamlNode document) {
    YamlNode spec = document.get("spec");
    YamlNode name = document.get("metadata", "name");
    String namespace = first(spec.get("targetNamespace"), document.get("metadata", "namespace"));
    return switch (document.get("kind").text()) {
      case "HelmRelease" ->
          List.of(
              new ChartRelease(
                  first(spec.get("chart", "spec", "chart"), spec.get("chartRef", "name")),
                  first(spec.get("releaseName"), name),
                  namespace,
                  spec.get("values")));
      case "HelmChart", "HelmChartConfig" ->
          List.of(
              new ChartRelease(
                  first(spec.get("chart"), name),
                  name.text(),
                  namespace,
                  inText(spec.get("valuesContent"))));
      case "Application" -> ofArgo(spec, name);
      case "ApplicationSet" -> ofArgo(spec.get("template", "spec"), name);
      case "" -> List.of(new ChartRelease("", "coredns", "", document));
      default -> List.of();
    };
  }

  private List<ChartRelease> ofArgo(YamlNode spec, YamlNode name) {
    List<ChartRelease> releases = new ArrayList<>();
    for (YamlNode source :
        spec.get("sources").isPresent()
            ? spec.get("sources").items()
            : List.of(spec.get("source"))) {
      YamlNode helm = source.get("helm");
      releases.add(
          new ChartRelease(
              first(source.get("chart"), source.get("path")),
              first(helm.get("releaseName"), name),
              spec.get("destination", "namespace").text(),
              helm.get("valuesObject").isPresent()
                  ? helm.get("valuesObject")
                  : inText(helm.get("values"))));
    }
    return releases;
  }

  /** Other charts' values are not parsed, so that a fault in them is not reported. */
  private YamlNode inText(YamlNode scalar) {
    Optional<Source> text =
        scalar.source("values").filter(it -> it.text().matches("(?s).*(?:plugins|clusterIP):.*"));
    return text.stream()
        .flatMap(values -> YamlParser.parse(values, snapshot.limits()).value().stream())
        .findFirst()
        .orElse(scalar);
  }

  static Source rendered(String text, List<Span> madeOf) {
    return madeOf.get(0).source().rendering().add(text, madeOf).build();
  }

  static List<YamlNode> parse(Source text, SnapshotDraft snapshot) {
    return snapshot.accept(YamlParser.parse(text, snapshot.limits()));
  }

  private static String first(YamlNode preferred, YamlNode other) {
    return preferred.text().isEmpty() ? other.text() : preferred.text();
  }
}
