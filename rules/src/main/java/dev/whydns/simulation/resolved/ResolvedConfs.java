package dev.whydns.simulation.resolved;

import dev.whydns.machine.FileState;
import dev.whydns.machine.Inode;
import dev.whydns.resolved.IgnoredSetting;
import dev.whydns.resolved.ResolvedConf;
import dev.whydns.resolved.ResolvedSettings;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The configuration files of systemd-resolved at a place. */
public final class ResolvedConfs {
  private static final FilePath NULL_DEVICE = FilePath.of("/dev/null");
  private static final Pattern PACKAGED = Pattern.compile("/(?:usr/lib|lib|run)/");
  private static final Pattern INSTALLED =
      Pattern.compile("/(?:etc|usr/local/lib|usr/lib|lib|run)/(?:systemd/|[^/]*+$)");

  private ResolvedConfs() {}

  /** Returns the files by path. A link to /dev/null is an empty one. */
  static Map<FilePath, ResolvedConf> at(Place place) {
    Map<FilePath, ResolvedConf> files = new TreeMap<>();
    for (FileState.Present file : place.all(FileState.Present.class)) {
      if (file.parsed().orElse(null) instanceof ResolvedConf conf) {
        files.put(file.path(), conf);
      }
    }
    for (Inode link : place.all(Inode.class)) {
      if (link.target().equals(Optional.of(NULL_DEVICE))
          && link.path().toString().contains("/resolved.conf")) {
        files.put(
            link.path(),
            new ResolvedConf(link.span().source(), List.of(), List.of(), Optional.empty(), false));
      }
    }
    return files;
  }

  /** Returns the user's own lines that have no effect. */
  public static List<IgnoredSetting> ignoredAt(Place place) {
    Map<FilePath, ResolvedConf> files = at(place);
    if (files.isEmpty()) {
      return List.of();
    }
    ResolvedHost host = ResolvedHost.at(place);
    List<IgnoredSetting> ignored = new ArrayList<>(host.settings().ignored());
    Set<Source> packaged = new HashSet<>();
    for (Map.Entry<FilePath, ResolvedConf> file : files.entrySet()) {
      String path = file.getKey().toString();
      if (PACKAGED.matcher(path).lookingAt()) {
        packaged.add(file.getValue().source());
      } else if (!INSTALLED.matcher(path).lookingAt()) {
        // A file in a folder of the user's own may be installed anywhere, so it is judged alone.
        Version release = host.release().value().orElseThrow();
        ignored.addAll(ResolvedSettings.of(List.of(file.getValue()), release).ignored());
      }
    }
    ignored.removeIf(setting -> packaged.contains(setting.span().source()));
    return List.copyOf(ignored);
  }
}
