package dev.whydns.parsers.resolved.input;

import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.resolved.ResolvedConfParser;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of systemd-resolved, and the commands that show its state. */
public final class ResolvedInputs implements InputFamily {
  private static final FilePath MAIN = FilePath.of("/etc/systemd/resolved.conf");
  private static final Pattern SECTION =
      Pattern.compile("^\uFEFF?\\h*+\\[Resolve\\]", Pattern.MULTILINE);
  private static final Pattern FILE_HEADER =
      Pattern.compile(
          "^# (/\\S{1,4096}\\.conf)(?: -> \\S++| \\(masked\\))?\\h*+$", Pattern.MULTILINE);
  private static final Set<String> RESTARTS =
      Set.of("restart", "try-restart", "reload", "reload-or-restart", "stop", "--now");
  private static final Set<Program> SUPPLIERS =
      Set.of(Program.RESOLVED, Program.NETWORKD, Program.NETWORK_MANAGER);

  public ResolvedInputs() {}

  @Override
  public List<FileFormat> formats() {
    return List.of(
        new FileFormat(
            "resolved.conf",
            path ->
                path.fileName().equals("resolved.conf")
                    || path.folder().fileName().equals("resolved.conf.d"),
            text -> SECTION.matcher(text.text()).find(),
            name -> Optional.of(usualPath(name)),
            // What is ignored depends on the release and the other files, so a rule reports it.
            (text, path, place, snapshot) ->
                new Parsed<>(ResolvedConfParser.parse(text).value(), List.of())));
  }

  @Override
  public boolean readCommand(Invocation run, SnapshotDraft snapshot) {
    if (run.runs("resolvectl", "systemd-resolve")) {
      return Resolvectl.read(run, snapshot.limits());
    }
    if (run.runs("systemd-analyze") && run.args().contains("cat-config")) {
      return readFiles(run.output(), run.place(), snapshot);
    }
    boolean reconfigures = changesLinks(run);
    if (reconfigures) {
      Resolvectl.forget(run.place());
      snapshot.forgetFile(ResolvConfMode.UPLINK_FILE, run.place());
      run.place().changed();
    }
    return reconfigures;
  }

  @Override
  public boolean readText(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    return StatusReader.isIn(text)
        && StatusReader.read(text, Optional.empty(), text.wouldShow("Link 2 (eth0)"))
            .map(status -> Resolvectl.record(status, place))
            .orElse(false);
  }

  private static boolean changesLinks(Invocation run) {
    List<String> args = run.args();
    return switch (run.program()) {
      case "systemctl", "service" ->
          args.stream().anyMatch(RESTARTS::contains)
              && args.stream()
                  .flatMap(arg -> Program.named(arg).stream())
                  .anyMatch(SUPPLIERS::contains);
      case "netplan" -> args.contains("apply");
      case "networkctl" -> args.contains("reload") || args.contains("reconfigure");
      case "nmcli", "wg-quick" ->
          Stream.of("up", "down", "delete", "reapply").anyMatch(args::contains);
      default -> false;
    };
  }

  private static FilePath usualPath(String name) {
    String file = FilePath.of(name).fileName();
    return file.startsWith("resolved.conf")
        ? MAIN
        : FilePath.of(MAIN + ".d").resolve(file.endsWith(".conf") ? file : file + ".conf");
  }

  /** {@code cat-config} puts a comment with the path before each file. */
  private static boolean readFiles(Source output, PlaceDraft place, SnapshotDraft snapshot) {
    List<MatchResult> headers = FILE_HEADER.matcher(output.text()).results().toList();
    for (int index = 0; index < headers.size(); index++) {
      MatchResult header = headers.get(index);
      int end =
          index + 1 < headers.size() ? headers.get(index + 1).start() : output.text().length();
      snapshot.readFile(
          output
              .nested(header.group(1))
              .copy(header.end(), end)
              .filteredBy(output::wouldShow)
              .build(),
          FilePath.of(header.group(1)),
          place);
    }
    return !headers.isEmpty();
  }
}
