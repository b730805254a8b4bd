package dev.whydns.parsers.coredns.input;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.coredns.instance.NamedFiles;
import dev.whydns.coredns.instance.ServedZone;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Container;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.machine.FileState;
import dev.whydns.machine.Release;
import dev.whydns.machine.RunningProcess;
import dev.whydns.machine.Variable;
import dev.whydns.net.DomainName;
import dev.whydns.parsers.coredns.CorefileInputs;
import dev.whydns.parsers.coredns.CorefileParser;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.zone.ZoneFileParser;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Spelling;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.zone.ZoneFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Makes a running CoreDNS of each Corefile, with the imports, flags and version that its place
 * shows.
 */
final class Instances {
  /** The first tag of the node-local cache's image that has each release of CoreDNS inside. */
  private static final NavigableMap<Version, Version> NODE_CACHE =
      new TreeMap<>(
          Map.of(
              Version.of("1.16.0"),
              Version.of("1.7.0"),
              Version.of("1.22.14"),
              Version.of("1.10.0"),
              Version.of("1.24.0"),
              Version.of("1.11.3"),
              Version.of("1.26.5"),
              Version.of("1.12.2"),
              Version.of("1.26.6"),
              Version.of("1.13.1"),
              Version.of("1.26.8"),
              Version.of("1.13.2")));

  private static final Pattern STOCK_IMAGE =
      Pattern.compile(
          "(?:^|/)coredns/coredns[:@]|k8s\\.(?:gcr\\.)?io/coredns[:@]|google[_-]containers/coredns[:@]|/eks/coredns[:@]|/oss/(?:v2/)?kubernetes/coredns[:@]|rancher/(?:mirrored-)?coredns-coredns[:@]");

  /** What k3s and AKS wrap around the keys of {@code coredns-custom}. */
  private static final String MANAGED =
      ".:53 {\nimport Corefile\nimport custom/*.override\n}\nimport custom/*.server\n";

  private final SnapshotDraft snapshot;
  private final Cluster cluster;
  private final Optional<Release> stated;
  private final List<PlaceDraft> logged;
  private final Map<List<Object>, Corefile> parsed = new HashMap<>();
  private final Map<List<Object>, Parsed<ZoneFile>> zones = new HashMap<>();
  private final Map<List<Object>, Optional<Release>> borrowed = new HashMap<>();
  private final Map<Source, Source> wrappers = new HashMap<>();

  Instances(SnapshotDraft snapshot) {
    this.snapshot = snapshot;
    this.stated = versioned(snapshot.shared(Release.class));
    this.cluster = snapshot.shared(Cluster.class).stream().findFirst().orElse(Cluster.EMPTY);
    this.logged = snapshot.places().stream().filter(place -> release(place).isPresent()).toList();
  }

  void makeAll() {
    snapshot.places().forEach(this::make);
  }

  private void make(PlaceDraft place) {
    List<FileState.Present> files = place.files();
    if (files.isEmpty()) {
      return;
    }
    Optional<Container> container = container(place);
    CoreDnsLaunch launch = launch(place, container);
    List<FileState.Present> mains = mains(files, launch);
    for (FileState.Present main : mains) {
      add(place, container, launch, parse(main.source(), main.path(), place, container));
    }
    if (mains.isEmpty()) {
      files.stream()
          .filter(
              file ->
                  file.path().folder().equals(CoreDnsInputs.CUSTOM_FOLDER)
                      && CoreDnsInputs.isCustom(file.path()))
          .findFirst()
          .ifPresent(
              custom -> {
                Source wrapper =
                    wrappers.computeIfAbsent(
                        custom.source(),
                        part ->
                            part.nested("the managed Corefile")
                                .spelt(Spelling.GENERATED)
                                .replace(0, 0, MANAGED)
                                .build());
                add(
                    place,
                    container,
                    launch,
                    parse(wrapper, CoreDnsInputs.COREFILE, place, container));
              });
    }
  }

  private void add(
      PlaceDraft place, Optional<Container> container, CoreDnsLaunch launch, Corefile corefile) {

    boolean stock =
        container
            .flatMap(Container::image)
            .filter(image -> STOCK_IMAGE.matcher(image.text()).find())
            .isPresent();
    CoreDnsInstance.Build build =
        isCache(place)
            ? CoreDnsInstance.Build.NODE_LOCAL
            : stock ? CoreDnsInstance.Build.STOCK : CoreDnsInstance.Build.UNKNOWN;
    place.observe(
        new CoreDnsInstance(corefile, version(place, container, corefile), build, launch.port()));
    corefile
        .blocks()
        .forEach(
            block ->
                block.directives("file").stream()
                    .filter(line -> !line.arguments().isEmpty())
                    .forEach(line -> readZones(place, block, line)));
  }

  private void readZones(PlaceDraft place, ServerBlock block, Directive line) {
    Place view = place.view();
    FilePath path = NamedFiles.resolve(view, block, line.arguments().get(0));
    Version release = place.latest(CoreDnsInstance.class).orElseThrow().release();
    for (Source text : view.file(path).value().stream().toList()) {
      for (DomainName origin :
          Zones.of(line.arguments().subList(1, line.arguments().size()), block, release).names()) {
        Parsed<ZoneFile> zone =
            zones.computeIfAbsent(List.of(text, origin), key -> ZoneFileParser.parse(text, origin));
        // CoreDNS's own zone reader accepts more than dnsjava does.
        zone.problems()
            .forEach(
                problem -> snapshot.report(Problem.warning(problem.span(), problem.message())));
        place.observe(new ServedZone(path, origin, zone.value(), zone.problems().isEmpty()));
      }
    }
  }

  /** A file that reads like a Corefile may be only an import of another. */
  private static List<FileState.Present> mains(
      List<FileState.Present> files, CoreDnsLaunch launch) {
    List<FileState.Present> all =
        files.stream().filter(file -> file.parsed().orElse(null) instanceof Corefile).toList();
    Optional<FilePath> chosen = launch.corefile().map(FilePath::of);
    List<Predicate<FileState.Present>> preferences =
        List.of(
            file -> chosen.equals(Optional.of(file.path())),
            file -> file.path().fileName().equals("Corefile"));
    return preferences.stream()
        .map(test -> all.stream().filter(test).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(all);
  }

  private Corefile parse(
      Source text, FilePath path, PlaceDraft place, Optional<Container> container) {
    Map<FilePath, Source> files = new HashMap<>();
    place.files().forEach(file -> files.put(file.path(), file.source()));
    Map<String, String> variables = new HashMap<>();
    place.all(Variable.class).forEach(variable -> variables.put(variable.name(), variable.value()));
    container.ifPresent(
        found ->
            found
                .environment()
                .forEach(
                    (name, value) -> value.ifPresent(word -> variables.put(name, word.text()))));
    Set<FilePath> whole = new HashSet<>();
    if (files.keySet().stream().anyMatch(file -> file.folder().equals(CoreDnsInputs.CUSTOM_FOLDER))
        || cluster.configMap(Metadata.SYSTEM_NAMESPACE, "coredns-custom").isPresent()) {
      whole.add(CoreDnsInputs.CUSTOM_FOLDER);
    }
    String namespace = place.latest(Pod.class).map(Pod::namespace).orElse("");
    for (Container.Mount mount : container.map(Container::mounts).orElse(List.of())) {
      if (mount.subPath().isEmpty()
          && files.containsValue(text)
          && mount
              .configMap()
              .flatMap(name -> cluster.configMap(namespace, name.text()))
              .isPresent()) {
        whole.add(mount.path());
      }
    }
    // Replicas share one value, so that what is wrong with it is found once.
    return parsed.computeIfAbsent(
        List.of(text, path, text.text().contains("import") ? files : Map.of(), variables, whole),
        key -> {
          CorefileInputs inputs =
              CorefileInputs.none()
                  .at(path)
                  .withFiles(files)
                  .withVariables(variables)
                  .within(snapshot.limits());
          for (FilePath folder : whole) {
            inputs = inputs.withWholeFolder(folder);
          }
          return snapshot.accept(CorefileParser.parse(text, inputs));
        });
  }

  private Fact<Version> version(
      PlaceDraft place, Optional<Container> container, Corefile corefile) {
    Optional<Located<Version>> tag =
        container
            .filter(found -> found.imageName().contains("coredns") || isCache(place))
            .flatMap(Container::imageVersion)
            .filter(found -> found.value().major() == 1);
    if (isCache(place)) {
      // What a later image holds is not known.
      tag =
          tag.filter(found -> NODE_CACHE.lastKey().isAtLeast(found.value()))
              .flatMap(
                  found ->
                      Optional.ofNullable(NODE_CACHE.floorEntry(found.value()))
                          .map(inside -> new Located<>(inside.getValue(), found.span())));
    }
    Optional<Fact<Version>> configured =
        tag.map(
            found ->
                Fact.known(
                    found.value(),
                    Origin.configured(
                        new Evidence(found.span(), "this image has CoreDNS " + found.value()))));
    // A release that the caller states for all places asks what an upgrade would do.
    return stated
        .map(Instances::observed)
        .or(() -> configured)
        .or(() -> release(place).or(() -> borrowed(place, corefile)).map(Instances::observed))
        .orElseGet(() -> Fact.assumed(CoreDnsInstance.CURRENT, Assumption.CURRENT_COREDNS));
  }

  /** A log that was pasted alone, or is a replica's, speaks for this instance too. */
  private Optional<Release> borrowed(PlaceDraft place, Corefile corefile) {
    return borrowed.computeIfAbsent(
        List.of(isCache(place), corefile.source()),
        key -> {
          List<Release> elsewhere =
              logged.stream()
                  .filter(
                      other ->
                          isCache(other) == isCache(place)
                              && other.all(Corefile.class).stream()
                                  .allMatch(own -> own.source().equals(corefile.source())))
                  .flatMap(other -> release(other).stream())
                  .toList();
          return elsewhere.stream().map(Release::version).distinct().count() == 1
              ? Optional.of(elsewhere.get(0))
              : Optional.empty();
        });
  }

  private static Fact<Version> observed(Release seen) {
    return Fact.known(
        seen.version().orElseThrow(),
        Origin.observed(new Evidence(seen.span(), "this is the version of CoreDNS")));
  }

  private static Optional<Release> release(PlaceDraft place) {
    return versioned(place.all(Release.class));
  }

  private static Optional<Release> versioned(List<Release> releases) {
    return releases.stream()
        .filter(release -> release.program() == Program.COREDNS && release.version().isPresent())
        .findFirst();
  }

  private static boolean isCache(PlaceDraft place) {
    // Some clusters run plain CoreDNS under the cache's name.
    return place.latest(Pod.class).filter(Pod::isNodeLocalCache).isPresent()
        && container(place).filter(found -> found.imageName().contains("coredns")).isEmpty();
  }

  private static Optional<Container> container(PlaceDraft place) {
    List<Container> all = place.latest(Pod.class).map(Pod::containers).orElse(List.of());
    return all.stream()
        .filter(
            found ->
                found.imageName().contains("coredns")
                    || found.imageName().endsWith("node-cache")
                    || found.name().is("coredns"))
        .findFirst()
        .or(() -> all.size() == 1 ? Optional.of(all.get(0)) : Optional.empty());
  }

  private static CoreDnsLaunch launch(PlaceDraft place, Optional<Container> container) {
    return container
        .map(Container::arguments)
        .or(
            () ->
                place.all(RunningProcess.class).stream()
                    .filter(process -> process.name().equals("coredns"))
                    .map(RunningProcess::commandLine)
                    .findFirst())
        .flatMap(words -> CoreDnsLaunch.of(words.stream().map(Word::text).toList()))
        .or(() -> place.latest(CoreDnsLaunch.class))
        .orElse(CoreDnsLaunch.PLAIN);
  }
}
