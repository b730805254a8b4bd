package dev.whydns.parsers.cluster;

import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.kubernetes.Listing;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.gitops.Deployments;
import dev.whydns.parsers.gitops.Talos;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Manifests, and any other YAML or JSON. It must finish before the families that look at pods. */
public final class KubernetesInputs implements InputFamily {
  public static final String MANIFEST = "manifest";

  private static final int CHARACTERS_TO_RECOGNISE = 4000;
  private static final Pattern OPENING =
      Pattern.compile(
          "\\s*+(?:-"
              + " )?(?:\"?(?:apiVersion|kind|metadata|data|items)\"?:|---\\s*+$|[{\\[]\\s*+(?:$|\"|\\{))");
  private static final Pattern OBJECT_KEY =
      Pattern.compile(
          "(?m)(?:^[ -]*+|\")(?:apiVersion|kind|metadata|Corefile|kubeletconfig|cniVersion)\"? ?:");

  @Override
  public List<FileFormat> formats() {
    return List.of(
        new FileFormat(
            MANIFEST,
            path -> false,
            text -> looksLikeManifest(text) || Deployments.recognises(text),
            name -> Optional.empty(),
            (text, path, place, snapshot) -> {
              Parsed<List<YamlNode>> documents = YamlParser.parse(text, snapshot.limits());
              List<Resource> resources =
                  read(
                      Deployments.expand(documents.value(), place, snapshot),
                      ManifestNamespace.of(snapshot),
                      place,
                      snapshot);
              if (documents.problems().isEmpty() && documents.value().size() == 1) {
                noteSavedListing(documents.value().get(0), resources, snapshot);
              }
              documents.problems().stream()
                  .filter(YamlParser::losesText)
                  .forEach(problem -> snapshot.passOver(problem.span(), problem.message()));
              if (documents.problems().stream().anyMatch(YamlParser::losesText)) {
                Completeness.of(snapshot).loseText();
              }
              return new Parsed<>(MANIFEST, documents.problems());
            }));
  }

  /** kubectl prints live policies of several namespaces in one List only when it is given -A. */
  private static void noteSavedListing(
      YamlNode root, List<Resource> items, SnapshotDraft snapshot) {
    if (!root.get("kind").text().equals("List")
        || root.get("metadata").key("resourceVersion").isEmpty()) {
      return;
    }
    List<Metadata> policies =
        items.stream()
            .filter(item -> item.kind().equals(NetworkPolicy.KIND))
            .filter(item -> item.node().get("metadata", "uid").isPresent())
            .map(Resource::metadata)
            .toList();
    if (policies.stream().map(Metadata::namespace).distinct().count() > 1) {
      Listing all = new Listing(NetworkPolicy.KIND, Optional.empty(), root.get("kind").span());
      ClusterDraft.of(snapshot).listed(all, items.stream().map(Resource::metadata).toList());
    }
  }

  @Override
  public void finish(SnapshotDraft snapshot) {
    Talos.of(snapshot).finish((kubelet, node) -> read(kubelet, "", node, snapshot));
    ClusterAssembly.finish(snapshot);
  }

  /** Takes in documents that were shown at a place, and returns the objects among them. */
  public static List<Resource> read(
      List<YamlNode> documents, String namespace, PlaceDraft place, SnapshotDraft snapshot) {
    List<Resource> resources = ClusterDraft.of(snapshot).read(documents, namespace, place);
    resources.stream()
        .filter(resource -> resource.kind().equals(Resources.KUBELET_CONFIGURATION))
        .forEach(
            resource ->
                place.observe(
                    snapshot.accept(
                        KubeletParser.configuration(
                            resource.node(), KubeletSettings.Layer.CONFIG_FILE))));
    return resources;
  }

  private static boolean looksLikeManifest(Source text) {
    boolean named = text.name().endsWith(".yaml") || text.name().endsWith(".yml");
    Optional<String> first =
        text.text()
            .lines()
            .limit(CHARACTERS_TO_RECOGNISE)
            .map(line -> line.replace("\ufeff", ""))
            .filter(
                line ->
                    !line.isBlank()
                        && !line.stripLeading().startsWith("#")
                        && !line.startsWith("{{"))
            .findFirst();
    return first
            .filter(
                line ->
                    OPENING.matcher(line).lookingAt() || (named && line.matches("[\\w-]{1,60}:.*")))
            .isPresent()
        && OBJECT_KEY.matcher(text.text()).find();
  }
}
