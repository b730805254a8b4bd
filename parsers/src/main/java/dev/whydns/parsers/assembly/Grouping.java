package dev.whydns.parsers.assembly;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.whydns.parsers.draft.Bearing;
import dev.whydns.parsers.kubectl.ClusterDumpInputs;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sorts the files of a tree into parts that never meet: one for each role, one for each
 * environment, and one for each folder of a machine's files that nothing ties to a cluster.
 */
final class Grouping {
  static final String MANIFEST = "manifest";

  private static final Pattern HOLDS_ROLES = Pattern.compile("roles|cookbooks|modules");
  private static final Pattern HOLDS_ENVIRONMENTS =
      Pattern.compile("overlays|environments?|envs?|clusters|stages|inventories|examples");
  private static final Pattern ENVIRONMENT =
      Pattern.compile(
          "(?:^|[-_.])(prod|production|preprod|stage|staging|dev|development|qa|uat|testing)(?=$|[-_.])");

  /** Folders that only arrange the files of one machine. */
  private static final Pattern ARRANGES =
      Pattern.compile(
          ".*\\.d|etc|files|templates|zones|custom|netplan|network|systemd|NetworkManager|system-connections|network-scripts|iptables");

  private record Scope(String environment, String role) {
    String name() {
      return role.isEmpty() ? environment : role;
    }
  }

  private record Folder(Scope scope, FilePath path) {}

  private final Map<String, Part> parts = new TreeMap<>();
  private final Map<Folder, Part> ofMachines = new LinkedHashMap<>();
  private final Set<Folder> inCluster = new HashSet<>();
  private final SetMultimap<Scope, Source> built = HashMultimap.create();

  static boolean hasMeaning(String folder) {
    return Stream.of(HOLDS_ROLES, HOLDS_ENVIRONMENTS, ARRANGES)
        .anyMatch(pattern -> pattern.matcher(folder).matches());
  }

  void add(FilePath folder, RootReader machine) {
    // A host called prod-3 is one machine among others, not an environment.
    FilePath named = ENVIRONMENT.matcher(folder.fileName()).matches() ? folder : folder.folder();
    boolean listed = hasMeaning(folder.folder().fileName());
    part(scopeOf(listed ? folder : named).name()).machines().add(machine);
  }

  void add(FilePath path, Source text, String kind) {
    Scope scope = scopeOf(path.folder());
    if (scope.name().isEmpty() && !kind.equals(Input.TRANSCRIPT)) {
      scope = new Scope(environmentIn(path.fileName()).orElse(""), "");
    }
    Input input = new Input(text, Optional.of(kind), false);
    if (kind.equals(MANIFEST) && standsApart(path, text, scope)) {
      String own = path.folder().toString().substring(1);
      part(own.equals(scope.name()) ? path.toString().substring(1) : own).inputs().add(input);
      return;
    }
    Folder folder = new Folder(scope, ownerOf(path));
    boolean ofCluster = kind.equals(MANIFEST) || kind.equals(ClusterDumpInputs.KIND);
    if (ofCluster || kind.startsWith("kubelet") || kind.equals("corefile")) {
      inCluster.add(folder);
    }
    if (ofCluster || !scope.role().isEmpty()) {
      part(scope.name()).inputs().add(input);
    } else {
      ofMachines.computeIfAbsent(folder, key -> new Part()).inputs().add(input);
    }
  }

  /** A chart is installed by itself, and two overlays of one base are not applied together. */
  private boolean standsApart(FilePath path, Source text, Scope scope) {
    if (text.parent().isEmpty() || !Candidates.isBuilt(path)) {
      return false;
    }
    List<Source> bases = text.madeOf().stream().filter(file -> Bearing.isIn(file.whole())).toList();
    if (path.fileName().equals("Chart.yaml")
        || bases.stream().anyMatch(base -> built.containsEntry(scope, base))) {
      return true;
    }
    built.putAll(scope, bases);
    return false;
  }

  Map<String, Part> parts() {
    Map<Scope, Long> tied =
        ofMachines.keySet().stream()
            .filter(inCluster::contains)
            .collect(Collectors.groupingBy(Folder::scope, Collectors.counting()));
    ofMachines.forEach(
        (folder, files) -> {
          boolean joins =
              folder.path().equals(Root.TOP)
                  || (inCluster.contains(folder) && tied.getOrDefault(folder.scope(), 0L) == 1);
          String own = folder.path().toString().substring(1);
          String environment = folder.scope().name();
          part(joins
                  ? environment
                  : own.contains(environment) ? own : own + " (" + environment + ")")
              .addAll(files);
        });
    return parts;
  }

  private Part part(String name) {
    return parts.computeIfAbsent(name, key -> new Part());
  }

  private static FilePath ownerOf(FilePath file) {
    FilePath folder = file.folder();
    while (ARRANGES.matcher(folder.fileName()).matches()) {
      folder = folder.folder();
    }
    return folder;
  }

  /** The innermost environment counts, so that apps/web/prod and dns/overlays/prod are one. */
  private static Scope scopeOf(FilePath folder) {
    List<String> names = List.of(folder.toString().split("/", -1));
    String environment = "";
    String role = "";
    for (int i = 1; i < names.size(); i++) {
      String name = names.get(i);
      String outer = names.get(i - 1);
      if (HOLDS_ROLES.matcher(outer).matches()) {
        role = String.join("/", names.subList(1, i + 1));
      } else if (HOLDS_ENVIRONMENTS.matcher(outer).matches() || environmentIn(name).isPresent()) {
        environment =
            environment.isEmpty() || environment.equals(name) ? name : environment + "/" + name;
      }
    }
    return new Scope(
        environment,
        role.isEmpty() || role.contains(environment) ? role : role + " (" + environment + ")");
  }

  private static Optional<String> environmentIn(String name) {
    return ENVIRONMENT.matcher(name).results().map(found -> found.group(1)).findFirst();
  }
}
