package dev.whydns.loader;

import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One kustomization, less all that would make kustomize fetch or run something. It keeps only the
 * fields that are known here, and of their paths only those that are in the tree.
 */
final class Kustomization {
  static final List<String> NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

  private static final Set<String> WITHOUT_PATHS =
      Set.of(
          ("apiVersion kind metadata namespace namePrefix nameSuffix labels commonLabels"
               + " commonAnnotations images imageTags replicas generatorOptions vars sortOptions")
              .split(" "));
  private static final Set<String> OF_OBJECTS = Set.of("resources", "bases", "components");
  private static final Set<String> OF_CHANGES =
      Set.of(
          ("patches patchesStrategicMerge patchesJson6902 replacements configMapGenerator"
                  + " secretGenerator configurations crds transformers generators validators")
              .split(" "));
  private static final Pattern PLUGIN_THAT_READS =
      Pattern.compile("(?i)\\b(?:paths?|files|envs?)\\W*+(?:\\w++://|git@)|HelmChartInflation");

  final FilePath path;
  final YamlNode root;
  final Map<String, String> settings = new LinkedHashMap<>();
  final List<FilePath> included = new ArrayList<>();
  final List<FilePath> resources = new ArrayList<>();

  /** The patches and the files of generators. */
  final List<FilePath> changes = new ArrayList<>();

  /** What was left out, and might have made or changed an object that matters. */
  final List<Span> leftOut = new ArrayList<>();

  private final YamlFiles files;

  Kustomization(FilePath path, YamlNode root, YamlFiles files) {
    this.path = path;
    this.root = root;
    this.files = files;
    for (YamlNode.Entry field : root.entries()) {
      String key = field.key().text();
      if (WITHOUT_PATHS.contains(key)) {
        settings.put(key, Scratch.json(field.value()));
      } else if (OF_OBJECTS.contains(key) || OF_CHANGES.contains(key)) {
        List<YamlNode> kept = new ArrayList<>();
        for (YamlNode item : field.value().items()) {
          if (OF_OBJECTS.contains(key) ? takeObjects(item) : takeChange(key, item)) {
            kept.add(item);
          } else if (!key.equals("secretGenerator")) {
            leftOut.add(item.span());
          }
        }
        settings.put(key, Scratch.json(kept));
      } else if (key.startsWith("helmChart")) {
        leftOut.add(field.key().span());
      }
    }
    settings.put("buildMetadata", "[originAnnotations]");
  }

  boolean isComponent() {
    return root.get("kind").text().equals("Component");
  }

  private boolean takeObjects(YamlNode item) {
    Optional<FilePath> target = local(item.text());
    if (target.filter(files::isFile).isPresent()) {
      return resources.add(target.get());
    }
    Optional<FilePath> inner =
        target.flatMap(
            folder -> NAMES.stream().map(folder::resolve).filter(files::isFile).findFirst());
    inner.ifPresent(included::add);
    return inner.isPresent();
  }

  private boolean takeChange(String key, YamlNode item) {
    boolean inline = item.text().contains("\n");
    List<YamlNode> named = new ArrayList<>(inline ? List.of() : List.of(item));
    for (YamlNode.Entry entry : item.entries()) {
      // kustomize reads the keys in any case.
      if (entry.key().text().matches("(?i)path|envs?|files")) {
        named.add(entry.value());
        named.addAll(entry.value().items());
      }
    }
    List<FilePath> read = new ArrayList<>();
    for (YamlNode name : named) {
      if (name.word().isPresent()) {
        String written =
            key.endsWith("Generator") ? name.text().replaceFirst("^[\\w.-]++=", "") : name.text();
        Optional<FilePath> file = local(written).filter(files::isFile);
        if (file.isEmpty()) {
          return false;
        }
        read.add(file.get());
      }
    }
    if (key.matches("transformers|generators|validators")) {
      String text =
          inline ? item.text() : files.read(read).stream().map(Source::text).findFirst().orElse("");
      if (!text.contains("apiVersion: builtin") || PLUGIN_THAT_READS.matcher(text).find()) {
        return false;
      }
    }
    changes.addAll(read);
    return true;
  }

  /** Returns where a relative path leads, unless it is a URL or leaves the tree. */
  private Optional<FilePath> local(String written) {
    if (written.isEmpty()
        || written.startsWith("/")
        || written.matches("(?is).*[:@].*|github\\.com.*")) {
      return Optional.empty();
    }
    FilePath target = path.folder().resolve(written);
    boolean inside =
        FilePath.of("/top" + path).folder().resolve(written).equals(FilePath.of("/top" + target));
    return inside ? Optional.of(target) : Optional.empty();
  }
}
