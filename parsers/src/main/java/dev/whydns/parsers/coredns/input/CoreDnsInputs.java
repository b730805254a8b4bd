package dev.whydns.parsers.coredns.input;

import com.google.common.collect.Iterables;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.parsers.coredns.CorefileParser;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Corefiles, the files that they name, and CoreDNS's log. */
public final class CoreDnsInputs implements InputFamily {
  static final FilePath COREFILE = CoreDnsInstance.USUAL_COREFILE;
  static final FilePath CUSTOM_FOLDER = COREFILE.folder().resolve("custom");

  private static final Pattern PRELUDE = Pattern.compile("import |Corefile: *\\|");
  private static final Pattern OPENING =
      Pattern.compile("\\s*+(?:\\(?[\\w.:/*<>-]{1,300}+\\)?,?[ \\t]++){1,20}+\\{\\s*+");
  private static final Pattern PLUGIN =
      Pattern.compile(
          "\\s*+(?:(?:forward|proxy) \\S{0,255}\\.\\S{0,255} |kubernetes [\\w.-]{1,100} |template"
              + " (?:IN|ANY) |rewrite (?:name|stop|continue)"
              + " |(?:errors|whoami|loadbalance|fallthrough|loop)\\s*+$|hosts (?:\\S{1,200}"
              + " )?\\{|file \\S{1,200}+\\s*+$|prometheus :)");
  private static final Pattern SOA =
      Pattern.compile("(?i)[^;#]{0,300}?\\sSOA\\s++\\S++\\s++\\S++\\s++[(\\d]");
  private static final int LINES_TO_RECOGNISE = 200;

  /** A file that has a meaning only through the Corefile that names it. */
  record Named(FilePath path) {}

  @Override
  public List<FileFormat> formats() {
    FileFormat.Reader later =
        (text, path, place, snapshot) -> new Parsed<>(new Named(path), List.of());
    return List.of(
        // Its problems depend on its imports, and are reported once those are known.
        FileFormat.of(
            "corefile",
            COREFILE,
            CoreDnsInputs::isCorefile,
            CoreDnsInputs::looksLikeCorefile,
            text -> new Parsed<>(CorefileParser.parse(text).value(), List.of())),
        new FileFormat(
            "coredns-custom",
            CoreDnsInputs::isCustom,
            text -> false,
            name -> Optional.of(CUSTOM_FOLDER.resolve(FilePath.of(name).fileName())),
            later),
        new FileFormat(
            "zone",
            path -> false,
            CoreDnsInputs::looksLikeZone,
            name -> Optional.of(COREFILE.folder().resolve(FilePath.of(name).fileName())),
            later));
  }

  @Override
  public boolean readCommand(Invocation invocation, SnapshotDraft snapshot) {
    if (!invocation.runs("coredns")) {
      return false;
    }
    CoreDnsLaunch.of(invocation.args()).ifPresent(invocation.place()::observe);
    LogReader.read(invocation.output(), invocation.place());
    return true;
  }

  @Override
  public boolean readText(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    return LogReader.read(text, place);
  }

  @Override
  public Source leftToOthers(Source log) {
    return Iterables.any(Excerpts.ends(log).lines(), LogReader::isRoutine)
        ? Excerpts.lines(log, line -> !LogReader.isRoutine(line))
        : log;
  }

  @Override
  public void finish(SnapshotDraft snapshot) {
    CorefilePlacement.moveIntoPods(snapshot);
    new Instances(snapshot).makeAll();
  }

  static boolean isCustom(FilePath path) {
    boolean fits = path.fileName().endsWith(".server") || path.fileName().endsWith(".override");
    return fits && (!path.toString().startsWith("/etc/") || path.toString().contains("coredns"));
  }

  private static boolean isCorefile(FilePath path) {
    String name = path.fileName().toLowerCase(Locale.ROOT);
    return (name.startsWith("corefile") || name.endsWith(".corefile"))
        && !name.endsWith("ml")
        && !name.endsWith(".json");
  }

  private static boolean looksLikeCorefile(Source text) {
    List<String> lines = head(text, "#").toList();
    Optional<String> first =
        lines.stream()
            .filter(line -> !PRELUDE.matcher(line).lookingAt() && !Placeholders.isElision(line))
            .findFirst();
    return first.filter(line -> OPENING.matcher(line).matches()).isPresent()
        && (first.get().matches("(?:\\w{3,6}://)?\\.(?::\\d{1,5})?\\s*+\\{")
            || lines.stream().anyMatch(line -> PLUGIN.matcher(line).lookingAt()));
  }

  private static boolean looksLikeZone(Source text) {
    return !text.text().contains(";; ")
        && head(text, ";")
            .filter(line -> !line.startsWith("$TTL") && !line.startsWith("$ORIGIN"))
            .findFirst()
            .filter(line -> SOA.matcher(" " + line).lookingAt())
            .isPresent();
  }

  private static Stream<String> head(Source text, String comment) {
    return text.text()
        .lines()
        .limit(LINES_TO_RECOGNISE)
        .map(line -> line.replace("\uFEFF", "").replace('\u00A0', ' ').replace('\t', ' ').strip())
        .filter(line -> !line.isEmpty() && !line.startsWith(comment));
  }
}
