package dev.whydns.parsers.assembly;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A file that was given by itself.
 *
 * @param path where it lives on a machine
 * @param folder the folder that it came from, less the part that belongs to {@code path}
 */
record LooseFile(Source source, FileFormat format, FilePath path, String folder) {
  private static final Pattern SYSTEM_FOLDER =
      Pattern.compile("/(?:etc|(?:var/)?run|usr/local/lib|(?:usr/|var/)?lib|proc)/");

  static LooseFile of(Input input, FileFormat format) {
    FilePath given = input.path();
    String name = given.toString();
    Optional<FilePath> usual = format.usualPath().apply(given.fileName());
    if (usual.isEmpty()) {
      return new LooseFile(input.source(), format, given, given.folder().toString());
    }
    // A tree such as sosreport/etc/resolv.conf mirrors the machine; lib/roles/resolv.conf does not.
    Optional<Integer> root =
        SYSTEM_FOLDER
            .matcher(name)
            .results()
            .filter(
                folder ->
                    !folder.group().endsWith("lib/")
                        || name.contains("/systemd/")
                        || name.contains("/kubelet/"))
            .map(MatchResult::start)
            .reduce((first, second) -> second)
            .filter(start -> format.claimsPath().test(FilePath.of(name.substring(start))));
    return root.isPresent()
        ? new LooseFile(
            input.source(),
            format,
            FilePath.of(name.substring(root.get())),
            FilePath.of(name.substring(0, root.get())).toString())
        : new LooseFile(input.source(), format, usual.get(), given.folder().toString());
  }

  /**
   * Groups files into machines, by name. All go together unless two want one path; then those of a
   * folder do, and rivals within a folder each stand alone.
   */
  static Map<String, List<LooseFile>> intoMachines(List<LooseFile> files) {
    ListMultimap<String, LooseFile> machines =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    Multiset<List<Object>> wanted =
        HashMultiset.create(files.stream().map(LooseFile::slot).toList());
    for (LooseFile file : files) {
      boolean alone = wanted.count(file.slot()) > 1;
      String name =
          alone
              ? file.source.name()
              : file.folder.equals("/") ? SnapshotDraft.UNNAMED_NODE : file.folder.substring(1);
      String unique = name;
      for (int count = 2; alone && machines.containsKey(unique); count++) {
        unique = name + " (" + count + ")";
      }
      machines.put(unique, file);
    }
    return Multimaps.asMap(machines);
  }

  private List<Object> slot() {
    return List.of(folder, path);
  }
}
