package dev.whydns.parsers.forwarder;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.whydns.forwarder.ServerConf;
import dev.whydns.forwarder.ServerConf.Statement;
import dev.whydns.forwarder.Software;
import dev.whydns.machine.Activity;
import dev.whydns.machine.RunningProcess;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The statements of one unbound or BIND, with those of the files that it includes in place. */
final class IncludedFiles {
  /** Settings of the system's TLS policy and keys for rndc, which bear on no lookup. */
  private static final Pattern BESIDE_THE_POINT =
      Pattern.compile(".*/(?:crypto-policies/.*|(?:rndc|ddns|tsig)[\\w.-]*\\.key)");

  private final Place place;
  private final Software software;
  private final List<ServerConf> shown;
  private final Set<FilePath> read = new HashSet<>();
  private final Set<Need> unseen = new LinkedHashSet<>();
  private final List<Statement> statements = new ArrayList<>();
  private final Span span;

  private IncludedFiles(Place place, Software software, List<ServerConf> shown) {
    this.place = place;
    this.software = software;
    this.shown = shown;
    FilePath path = mainPath();
    Optional<ServerConf> main = place.file(path, ServerConf.class).value();
    if (main.isEmpty()) {
      unseen.add(Need.file(path));
    }
    List<ServerConf> roots = main.map(List::of).orElse(shown);
    roots.forEach(file -> statements.addAll(expand(file)));
    span = statements.isEmpty() ? roots.get(0).span() : opening(statements.get(0));
  }

  static Optional<IncludedFiles> of(Place place, Software software) {
    List<ServerConf> shown =
        place.all(ServerConf.class).stream()
            .filter(file -> file.software() == software)
            .sorted(Comparator.comparing(ServerConf::path))
            .toList();
    return shown.isEmpty()
        ? Optional.empty()
        : Optional.of(new IncludedFiles(place, software, shown));
  }

  /** Returns as much of a statement as stands on its first line. */
  static Span opening(Statement statement) {
    Span whole = statement.span();
    int feed = whole.text().indexOf('\n');
    return feed < 0 ? whole : whole.part(0, feed).trim();
  }

  Place place() {
    return place;
  }

  List<Statement> statements() {
    return statements;
  }

  List<Need> unseen() {
    return List.copyOf(unseen);
  }

  Span span() {
    return span;
  }

  Fact<Boolean> running() {
    return Activity.of(place, software.program());
  }

  private FilePath mainPath() {
    for (RunningProcess process : place.all(RunningProcess.class)) {
      List<String> words = Lists.transform(process.commandLine(), Word::text);
      int flag = words.indexOf("-c");
      if (process.name().equals(software.program().toString())
          && flag > 0
          && flag + 1 < words.size()) {
        return FilePath.of(words.get(flag + 1));
      }
    }
    return shown.stream()
        .map(ServerConf::path)
        .filter(path -> path.fileName().equals(software.mainFile().fileName()))
        .findFirst()
        .orElse(software.mainFile());
  }

  private List<Statement> expand(ServerConf file) {
    if (!read.add(file.path())) {
      return List.of();
    }
    if (file.incomplete()) {
      unseen.add(Need.file(file.path()));
    }
    return expand(file.statements(), file.path().folder());
  }

  private List<Statement> expand(List<Statement> written, FilePath folder) {
    List<Statement> expanded = new ArrayList<>();
    for (Statement statement : written) {
      Optional<FilePath> included = statement.included().map(folder::resolve);
      if (included.isPresent()) {
        matching(included.get()).forEach(file -> expanded.addAll(expand(file)));
      } else {
        List<List<Statement>> lists =
            statement.lists().stream().map(list -> expand(list, folder)).toList();
        expanded.add(new Statement(statement.words(), lists, statement.span()));
      }
    }
    return expanded;
  }

  /** The files that are shown of a pattern are taken to be all that it matches. */
  private List<ServerConf> matching(FilePath pattern) {
    List<String> around = Splitter.on('*').splitToList(pattern.toString());
    if (around.size() == 1) {
      Fact<ServerConf> file = place.file(pattern, ServerConf.class);
      Optional<ServerConf> parsed = file.value().or(() -> parseShown(pattern));
      if (parsed.isEmpty() && !BESIDE_THE_POINT.matcher(pattern.toString()).matches()) {
        unseen.add(Need.file(pattern));
      }
      return parsed.stream().toList();
    }
    List<ServerConf> files =
        shown.stream()
            .filter(file -> file.path().toString().startsWith(around.get(0)))
            .filter(file -> file.path().toString().endsWith(around.get(around.size() - 1)))
            .toList();
    if (files.isEmpty()) {
      unseen.add(
          new Need(
              "grep -r '' %s --include=%s"
                  .formatted(
                      Printable.shellWord(pattern.folder().toString()),
                      Printable.shellWord(pattern.fileName()))));
    }
    return files;
  }

  /** An included file may have any name, and so may not have been recognised. */
  private Optional<ServerConf> parseShown(FilePath path) {
    return place
        .file(path)
        .value()
        .map(
            text ->
                software == Software.BIND
                    ? NamedConfParser.parse(text, path)
                    : UnboundConfParser.parse(text, path))
        .map(Parsed::value);
  }
}
