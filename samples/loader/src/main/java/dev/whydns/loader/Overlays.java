package dev.whydns.loader;

import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.FilePath;
import dev.whydns.source.RenderedSourceBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds each kustomization of a tree that no other includes. */
final class Overlays {
  private static final Pattern ORIGIN =
      Pattern.compile(
          "(?m)^    config\\.kubernetes\\.io/origin: \\|\\n"
              + "      (?:path|configuredIn): (.++)\\n"
              + "(?:      .*+\\n"
              + ")*+");
  private static final Pattern KIND = Pattern.compile("(?m)^kind: (.++)");
  private static final Pattern NAME =
      Pattern.compile("(?m)^metadata:\\n(?:  .*+\\n)*?  name: (.++)");

  private final YamlFiles own;
  private final Scratch scratch;
  private final Renderings renderings;
  private final Map<FilePath, Optional<Kustomization>> all = new HashMap<>();

  /** The paths in the folder that was given, by their paths in {@link #folder}. */
  private final Map<FilePath, FilePath> given = new TreeMap<>();

  private Folder folder;
  private YamlFiles files;

  Overlays(Folder folder, YamlFiles files, Scratch scratch, Renderings renderings) {
    this.folder = folder;
    this.own = files;
    this.files = files;
    this.scratch = scratch;
    this.renderings = renderings;
  }

  void buildAll() throws IOException {
    own.matching(name -> true).forEach(path -> given.put(path, path));
    List<Kustomization> found = kustomizations();
    if (found.stream()
        .flatMap(one -> one.leftOut.stream())
        .anyMatch(path -> path.text().contains("../"))) {
      widen();
      found = kustomizations();
    }
    Set<FilePath> included = new HashSet<>();
    found.forEach(kustomization -> included.addAll(kustomization.included));
    Map<String, Set<String>> namespaces = found.isEmpty() ? Map.of() : deployedNamespaces();
    for (Kustomization top : found) {
      if (!included.contains(top.path) && !top.isComponent()) {
        place(top, namespaces);
        build(top);
      }
    }
  }

  /** An overlay that is checked by itself has its base outside the folder that was given. */
  private void widen() throws IOException {
    Folder inner = folder;
    folder = inner.surroundings();
    files = own.within(folder);
    all.clear();
    given.clear();
    own.matching(name -> true).forEach(path -> given.put(folder.pathOf(inner, path), path));
  }

  private List<Kustomization> kustomizations() {
    return given.keySet().stream()
        .filter(path -> Kustomization.NAMES.contains(path.fileName()))
        .flatMap(path -> at(path).stream())
        .toList();
  }

  private Optional<Kustomization> at(FilePath path) {
    return all.computeIfAbsent(
        path, key -> files.document(path).map(root -> new Kustomization(path, root, files)));
  }

  /** Returns the namespaces that Flux and Argo CD put each folder's objects in. */
  private Map<String, Set<String>> deployedNamespaces() {
    Map<String, Set<String>> namespaces = new HashMap<>();
    for (Source text : own.read(own.matching(name -> name.matches(".*\\.ya?ml")))) {
      if (text.text().contains("targetNamespace:") || text.text().contains("destination:")) {
        for (YamlNode document : own.parse(text)) {
          YamlNode spec = document.get("spec");
          String path = spec.get("path").text() + spec.get("source", "path").text();
          String namespace =
              spec.get("targetNamespace").text() + spec.get("destination", "namespace").text();
          if (!path.isEmpty()) {
            namespaces
                .computeIfAbsent(FilePath.of(path).toString(), key -> new HashSet<>())
                .add(namespace);
          }
        }
      }
    }
    return namespaces;
  }

  /** Argo CD would spare objects that name a namespace, so a folder that has such is left alone. */
  private void place(Kustomization top, Map<String, Set<String>> namespaces) {
    Set<String> wanted = namespaces.getOrDefault(top.path.folder().toString(), Set.of());
    boolean placed =
        closureOf(top).stream()
            .anyMatch(
                part ->
                    part.settings.containsKey("namespace")
                        || files.read(part.resources).stream()
                            .anyMatch(text -> text.text().contains("\n  namespace:")));
    if (wanted.size() == 1 && !placed) {
      wanted.stream()
          .filter(name -> name.matches("[a-z0-9-]++"))
          .forEach(name -> top.settings.put("namespace", Scratch.quote(name)));
    }
  }

  private List<Kustomization> closureOf(Kustomization top) {
    List<Kustomization> closure = new ArrayList<>(List.of(top));
    for (int i = 0; i < closure.size(); i++) {
      for (FilePath path : closure.get(i).included) {
        at(path).filter(part -> !closure.contains(part)).ifPresent(closure::add);
      }
    }
    return closure;
  }

  private void build(Kustomization top) {
    List<Kustomization> closure = closureOf(top);
    Set<FilePath> changes = new LinkedHashSet<>();
    Set<FilePath> consumed = new HashSet<>();
    try {
      for (Kustomization part : closure) {
        part.leftOut.forEach(
            span ->
                renderings.remark(
                    span, "this was left out of the build: it is remote, missing or a plugin"));
        changes.addAll(part.changes);
        changes.add(part.path);
        consumed.addAll(part.resources);
      }
      consumed.addAll(changes);
      for (FilePath file : consumed) {
        scratch.copy(folder, file);
      }
      for (Kustomization part : closure) {
        scratch.write(part.path, part.settings);
      }
      String output =
          scratch.run(
              List.of(
                  "kustomize",
                  "build",
                  "--load-restrictor=LoadRestrictionsNone",
                  Scratch.argument(top.path.folder())));
      renderings.add(
          given.getOrDefault(top.path, top.path),
          traced(output, top, changes),
          consumed.stream().flatMap(path -> Stream.ofNullable(given.get(path))).toList());
    } catch (IOException failure) {
      renderings.remark(
          top.root.span().wholeLine(),
          "kustomize could not build this folder: " + failure.getMessage());
    }
  }

  private Source traced(String output, Kustomization top, Set<FilePath> changes) {
    RenderedSourceBuilder rendered = top.root.span().source().rendering();
    List<Span> changing = files.read(changes).stream().map(Source::whole).toList();
    for (String document : Renderings.documents(output)) {
      List<Span> madeOf = new ArrayList<>();
      Matcher origin = ORIGIN.matcher(document);
      if (origin.find()) {
        files
            .read(List.of(top.path.folder().resolve(origin.group(1))))
            .forEach(text -> madeOf.add(objectIn(text, document)));
      }
      madeOf.addAll(changing);
      rendered.add(origin.replaceFirst(""), madeOf);
    }
    return rendered.build();
  }

  /** A prefix or a suffix may have been put on the object's name. */
  private Span objectIn(Source file, String rendered) {
    Matcher kind = KIND.matcher(rendered);
    Matcher name = NAME.matcher(rendered);
    Span best = file.whole();
    int longest = 0;
    if (kind.find() && name.find()) {
      for (YamlNode object : files.parse(file)) {
        String own = object.get("metadata", "name").text();
        if (object.get("kind").text().equals(kind.group(1))
            && name.group(1).contains(own)
            && own.length() > longest) {
          best = object.span();
          longest = own.length();
        }
      }
    }
    return best;
  }
}
