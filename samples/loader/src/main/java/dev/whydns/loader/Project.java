package dev.whydns.loader;

import dev.whydns.Checker;
import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Baseline;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Parsed;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that a repository keeps in {@value #FILE_NAME}, so that the command line, a test and
 * an editor check it alike. Immutable.
 *
 * <pre>{@code
 * Project project = Project.around(folder);
 * Report report = project.checker().check(project.loader().add(folder).builder().build());
 * }</pre>
 */
public final class Project {
  public static final String FILE_NAME = ".whydns.yaml";

  private static final List<String> OPTIONS =
      List.of(
          ("exclude only skip severity baseline fail-on fail-on-unread allow-empty render complete"
                  + " namespace coredns-version zone down limit")
              .split(" "));

  private final Optional<Path> file;
  private final List<Consumer<Loader>> facts = new ArrayList<>();

  private @Nullable Checker checker;
  private Limits limits = Limits.standard();
  private Severity failOn = Severity.ERROR;
  private boolean allowsEmpty;
  private boolean renders;

  private Project(Optional<Path> file) {
    this.file = file;
  }

  /** Returns the options of a project that has no file. */
  public static Project standard() {
    return new Project(Optional.empty());
  }

  /**
   * Reads the nearest project file at or above a path, up to the top of its git checkout.
   *
   * @throws IllegalArgumentException as {@link #read} does
   */
  public static Project around(Path path) {
    for (Path at = path.toAbsolutePath().normalize(); at != null; at = at.getParent()) {
      if (Files.exists(at.resolve(FILE_NAME))) {
        return read(at.resolve(FILE_NAME));
      }
      if (Files.exists(at.resolve(".git"))) {
        break;
      }
    }
    return standard();
  }

  /**
   * Reads a project file, and the files that it names.
   *
   * @throws IllegalArgumentException with the line and the reason, if anything in it is wrong
   */
  public static Project read(Path file) {
    Project project = new Project(Optional.of(file));
    Parsed<List<YamlNode>> parsed = YamlParser.parse(text(file), Limits.standard());
    if (!parsed.problems().isEmpty()) {
      throw mistake(parsed.problems().get(0).span(), parsed.problems().get(0).message());
    }
    for (YamlNode document : parsed.value()) {
      if (!document.isMapping()) {
        throw mistake(document.span(), "each line must be 'OPTION: VALUE'");
      }
      for (YamlNode.Entry option : document.entries()) {
        try {
          project.set(option.key().text(), option.value());
        } catch (IllegalArgumentException wrong) {
          throw mistake(option.key().span(), String.valueOf(wrong.getMessage()));
        }
      }
    }
    return project;
  }

  /** Returns the project file, if there is one. */
  public Optional<Path> file() {
    return file;
  }

  /** Returns a new loader that leaves out what is excluded, and knows what the file states. */
  public Loader loader() {
    return loader(name -> {}, limits);
  }

  /** Returns such a loader that reports its progress, and has limits of the caller's. */
  public Loader loader(Consumer<String> progress, Limits ownLimits) {
    Loader loader = new Loader(progress, ownLimits);
    facts.forEach(fact -> fact.accept(loader));
    return loader;
  }

  /** Returns the checker with the project's rules, severities and baseline. */
  public Checker checker() {
    return checker == null ? WhyDns.checker() : checker;
  }

  public Limits limits() {
    return limits;
  }

  /** Returns the least severity that fails a build. */
  public Severity failOn() {
    return failOn;
  }

  /** Tells whether a build passes when there is nothing to check. */
  public boolean allowsEmpty() {
    return allowsEmpty;
  }

  /** Tells whether charts and kustomizations are to be rendered. Only the command does that. */
  public boolean renders() {
    return renders;
  }

  private void set(String option, YamlNode value) {
    switch (option) {
      case "exclude" -> list(value).forEach(glob -> state(to -> to.exclude(folder(), glob)));
      case "only" -> checker = checker().only(list(value).toArray(String[]::new));
      case "skip" -> checker = checker().without(list(value).toArray(String[]::new));
      case "severity" -> {
        for (YamlNode.Entry rule : pairs(value)) {
          checker = checker().withSeverity(rule.key().text(), severity(rule.value()));
        }
      }
      case "baseline" -> {
        // The shell empties the file before it is written again.
        String text = beside(value).text();
        checker = checker().withBaseline(text.isEmpty() ? Baseline.empty() : Baseline.parse(text));
      }
      case "fail-on" -> failOn = severity(value);
      case "fail-on-unread" -> stateIf(value, SnapshotBuilder::failOnUnread);
      case "complete" -> stateIf(value, SnapshotBuilder::complete);
      case "allow-empty" -> {
        allowsEmpty = isOn(value);
        stateIf(value, SnapshotBuilder::allowEmpty);
      }
      case "render" -> renders = isOn(value);
      case "namespace" -> state(to -> to.namespace(word(value)));
      case "coredns-version" -> state(to -> to.builder().version("coredns", word(value)));
      case "down" -> list(value).forEach(address -> state(to -> to.builder().down(address)));
      case "zone" -> {
        for (YamlNode.Entry server : pairs(value)) {
          Source zone = beside(server.value());
          state(to -> to.builder().zone(server.key().text(), zone));
        }
      }
      case "limit" -> {
        for (YamlNode.Entry limit : pairs(value)) {
          limits = limits.with(oneOf(Limit.values(), limit.key().text()), number(limit.value()));
        }
      }
      default ->
          throw new IllegalArgumentException(
              "there is no option " + Prose.quote(option) + Prose.suggestion(option, OPTIONS));
    }
  }

  /** Tries a fact at once, so that a wrong one is refused with its line. */
  private void state(Consumer<Loader> fact) {
    fact.accept(new Loader());
    facts.add(fact);
  }

  private void stateIf(YamlNode value, Consumer<SnapshotBuilder> fact) {
    if (isOn(value)) {
      state(to -> fact.accept(to.builder()));
    }
  }

  private Path folder() {
    return file.orElseThrow().resolveSibling("");
  }

  private Source beside(YamlNode name) {
    return text(file.orElseThrow().resolveSibling(word(name)));
  }

  private static Source text(Path file) {
    try {
      return new Loader().read(file);
    } catch (UncheckedIOException unreadable) {
      throw new IllegalArgumentException(unreadable.getMessage(), unreadable);
    }
  }

  private static String word(YamlNode value) {
    return value.word().orElseThrow(() -> expected("one value")).text();
  }

  private static List<String> list(YamlNode value) {
    return value.isSequence() || !value.isPresent()
        ? value.items().stream().map(Project::word).toList()
        : List.of(word(value));
  }

  private static List<YamlNode.Entry> pairs(YamlNode value) {
    if (value.isPresent() && !value.isMapping()) {
      throw expected("lines of 'NAME: VALUE'");
    }
    return value.entries();
  }

  private static boolean isOn(YamlNode value) {
    return value.bool().orElseThrow(() -> expected("true or false")).value();
  }

  private static int number(YamlNode value) {
    try {
      return Integer.parseInt(word(value));
    } catch (NumberFormatException other) {
      throw expected("a whole number");
    }
  }

  private static Severity severity(YamlNode value) {
    return oneOf(Severity.values(), word(value));
  }

  private static <T> T oneOf(T[] choices, String name) {
    return Stream.of(choices)
        .filter(choice -> String.valueOf(choice).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Prose.quote(name) + " is not one of " + Prose.list(List.of(choices))));
  }

  private static IllegalArgumentException expected(String what) {
    return new IllegalArgumentException("this option takes " + what);
  }

  private static IllegalArgumentException mistake(Span at, String reason) {
    return new IllegalArgumentException(at + ": " + reason);
  }

  @Override
  public String toString() {
    return file.map(path -> "Project of " + path).orElse("Project with no file");
  }
}
