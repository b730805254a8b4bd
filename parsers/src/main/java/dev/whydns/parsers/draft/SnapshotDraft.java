package dev.whydns.parsers.draft;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.whydns.machine.AssembledSnapshot;
import dev.whydns.machine.FileState;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limits;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot while the inputs are being read. */
public final class SnapshotDraft {
  /** The name of a machine that the input does not name. */
  public static final String UNNAMED_NODE = "host";

  private final List<InputFamily> families;
  private final List<FileFormat> formats;
  private final Limits limits;
  private final Map<String, PlaceDraft> places = new LinkedHashMap<>();
  private final Set<String> namespaces = new LinkedHashSet<>();
  private final List<Object> shared = new ArrayList<>();

  private final Map<Class<?>, List<Object>> sharedByType = new HashMap<>();

  private final Map<Class<?>, Object> workspaces = new HashMap<>();
  private final Set<Problem> problems = new LinkedHashSet<>();
  private final Set<Source> offered = new HashSet<>();
  private final Omissions omissions = new Omissions();
  private final List<PlaceDraft> everMade = new ArrayList<>();

  // What follows from a path or a text alone. The drafts that are read apart use the same.
  private final Map<FilePath, Optional<FileFormat>> formatsByPath;
  private final Map<List<String>, List<FileFormat>> formatsByText;
  private final Set<String> withoutFailures;

  private @Nullable Reliance reliance;
  private SnapshotDraft home = this;

  public SnapshotDraft(List<InputFamily> families, Limits limits) {
    formatsByPath = new ConcurrentHashMap<>();
    formatsByText = new ConcurrentHashMap<>();
    withoutFailures = ConcurrentHashMap.newKeySet();
    this.limits = limits;
    share(limits);
    this.families = List.copyOf(families);
    this.formats = families.stream().flatMap(family -> family.formats().stream()).toList();
  }

  private SnapshotDraft(SnapshotDraft whole) {
    limits = whole.limits;
    families = whole.families;
    formats = whole.formats;
    formatsByPath = whole.formatsByPath;
    formatsByText = whole.formatsByText;
    withoutFailures = whole.withoutFailures;
    reliance = new Reliance(whole);
  }

  /**
   * Starts an empty draft, into which a source can be read ahead of its turn on another thread.
   * This one must not change meanwhile.
   */
  public SnapshotDraft apart() {
    return new SnapshotDraft(this);
  }

  /**
   * Adds a draft that was read {@link #apart} to the whole, unless reading its source there and now
   * could give anything else.
   */
  public boolean join() {
    Reliance relied = requireNonNull(reliance);
    if (!relied.holds() || !Iterables.all(workspaces.values(), Joinable.class::isInstance)) {
      return false;
    }
    home = relied.whole;
    home.places.putAll(places);
    home.everMade.addAll(everMade);
    home.namespaces.addAll(namespaces);
    shared.forEach(home::share);
    home.problems.addAll(problems);
    home.offered.addAll(offered);
    home.omissions.addAll(omissions);
    workspaces.values().forEach(workspace -> ((Joinable) workspace).join(home));
    return true;
  }

  /** Notes that what is being read looks at, or changes, what other sources have brought. */
  public void reachesOthers() {
    if (reliance != null) {
      reliance.onEverything = true;
    }
  }

  /** Returns the texts that were searched for failed lookups in vain. */
  public Set<String> withoutFailures() {
    return withoutFailures;
  }

  private Collection<PlaceDraft> allPlaces() {
    reachesOthers();
    return home.places.values();
  }

  public Limits limits() {
    return limits;
  }

  public Omissions omissions() {
    return omissions;
  }

  public List<PlaceDraft> places() {
    return List.copyOf(allPlaces());
  }

  /** Returns a mark in time, after which {@link #isNew} holds for each place that is made. */
  public int mark() {
    return everMade.size();
  }

  public boolean isNew(PlaceDraft place, int mark) {
    return place.serial >= mark;
  }

  public List<PlaceDraft> places(Place.Kind kind) {
    List<PlaceDraft> found = new ArrayList<>();
    for (PlaceDraft place : allPlaces()) {
      if (place.kind() == kind) {
        found.add(place);
      }
    }
    return Collections.unmodifiableList(found);
  }

  public List<PlaceDraft> nodes() {
    return places(Place.Kind.NODE);
  }

  public Stream<PlaceDraft> eachNode() {
    return allPlaces().stream().filter(place -> place.kind() == Place.Kind.NODE);
  }

  public Optional<PlaceDraft> find(String name) {
    if (reliance != null) {
      reliance.freeNames.add(name);
    }
    return Optional.ofNullable(places.get(name));
  }

  /** Finds the first pod of a name, in any namespace. */
  public Optional<PlaceDraft> podCalled(String name) {
    if (reliance != null) {
      reliance.freePodNames.add(name);
    }
    for (String namespace : namespaces) {
      PlaceDraft place = places.get(namespace + "/" + name);
      if (place != null && place.kind() == Place.Kind.POD) {
        // Which namespace comes first is for the earlier sources to say.
        reachesOthers();
        return Optional.of(place);
      }
    }
    return Optional.empty();
  }

  /** Returns the node of this name, which is made if it is new. */
  public PlaceDraft node(String name) {
    return place(name, Place.Kind.NODE);
  }

  /** Returns the pod {@code namespace/name}, which is made if it is new. */
  public PlaceDraft pod(String namespace, String name) {
    namespaces.add(namespace);
    return place(namespace + "/" + name, Place.Kind.POD);
  }

  /** Returns the container of this name, which is made if it is new. */
  public PlaceDraft container(String name) {
    return place(name, Place.Kind.CONTAINER);
  }

  private PlaceDraft place(String name, Place.Kind kind) {
    PlaceDraft place = find(name).orElse(null);
    if (place == null) {
      place = new PlaceDraft(this, name, kind, mark());
      places.put(name, place);
      everMade.add(place);
    }
    return place.kind() == kind
        ? place
        : place(name + " (" + kind.name().toLowerCase(Locale.ROOT) + ")", kind);
  }

  /** Gives a place another name, unless that one is taken. */
  public void rename(PlaceDraft place, String name) {
    if (find(name).isEmpty()) {
      places.put(name, place);
      places.remove(place.name());
      place.rename(name);
      namespaces.add(name.substring(0, Math.max(0, name.indexOf('/'))));
    }
  }

  /** Drops a place. Whatever ran on it is left with no known node. */
  public void remove(PlaceDraft place) {
    places.remove(place.name());
  }

  /** Adds something that belongs to no one place, for {@link Snapshot#shared}. */
  public void share(Object value) {
    shared.add(value);
    sharedByType.forEach(
        (type, values) -> {
          if (type.isInstance(value)) {
            values.add(value);
          }
        });
  }

  public synchronized <T> List<T> shared(Class<T> type) {
    List<?> earlier =
        reliance == null
            ? List.of()
            : reliance.shared.computeIfAbsent(type, reliance.whole::shared);
    List<Object> own =
        sharedByType.computeIfAbsent(
            type, key -> Lists.newArrayList(Iterables.filter(shared, key)));
    return ImmutableList.copyOf(Iterables.filter(Iterables.concat(earlier, own), type));
  }

  /** Returns a family's own mutable notes, which last until its finish step and are not kept. */
  public <T> T workspace(Class<T> type, Supplier<T> create) {
    return type.cast(workspaces.computeIfAbsent(type, key -> create.get()));
  }

  /** Notes that the cluster was changed, so the symptoms seen in its pods are out of date. */
  public void clusterChanged() {
    allPlaces().stream()
        .filter(place -> place.kind() != Place.Kind.NODE)
        .forEach(PlaceDraft::changed);
  }

  public void report(Problem problem) {
    problems.add(problem);
  }

  /** Notes that something which could bear on lookups was not read, so its source is not whole. */
  public void passOver(Span span, String reason) {
    omissions.add(span, reason);
  }

  /** Reports a problem because of which something was not read. */
  public void skip(Problem problem) {
    report(problem);
    passOver(problem.span(), problem.message());
  }

  /** Reports the problems of a parse, and returns its value. */
  public <T> T accept(Parsed<T> parsed) {
    problems.addAll(parsed.problems());
    return parsed.value();
  }

  /** Withdraws the problems found in a text that has since been replaced. */
  public void withdraw(Source text) {
    problems.removeIf(problem -> isWithin(problem.span().source(), text));
    omissions.withdraw(span -> isWithin(span.source(), text));
  }

  private static boolean isWithin(Source inner, Source outer) {
    return inner.equals(outer)
        || inner.parent().map(parent -> isWithin(parent, outer)).orElse(false);
  }

  public Optional<FileFormat> format(String kind) {
    return formats.stream().filter(format -> format.kind().equals(kind)).findFirst();
  }

  /** Returns the format that a path is known to hold. */
  public Optional<FileFormat> formatAt(FilePath path) {
    return formatsByPath.computeIfAbsent(
        path,
        key -> Iterables.tryFind(formats, format -> format.claimsPath().test(path)).toJavaUtil());
  }

  /** Returns the formats that a text could be, by its content. */
  public List<FileFormat> formatsOf(Source text) {
    Source ends = Excerpts.ends(text);
    String ending = text.name().substring(text.name().lastIndexOf('.') + 1);
    return formatsByText.computeIfAbsent(
        List.of(ending, ends.text()),
        key -> formats.stream().filter(format -> format.recognises().test(ends)).toList());
  }

  /**
   * Puts a file at a path and reads it: by its path, else by its content, else as a log.
   *
   * @return whether anything was made of it
   */
  public boolean readFile(Source text, FilePath path, PlaceDraft place) {
    List<FileFormat> candidates = formatAt(path).map(List::of).orElseGet(() -> formatsOf(text));
    if (candidates.size() == 1) {
      readFile(text, path, place, candidates.get(0));
      return true;
    }
    forgetFile(path, place);
    place.observe(new FileState.Present(path, text, Optional.empty()));
    return readText(text, place);
  }

  /** Puts a file of a known format at a path. */
  public void readFile(Source given, FilePath path, PlaceDraft place, FileFormat format) {
    forgetFile(path, place);
    WideFiles.narrow(given, format, this)
        .ifPresent(
            text -> {
              Object value = accept(format.reader().read(text, path, place, this));
              place.observe(new FileState.Present(path, text, Optional.of(value)));
            });
  }

  /** Notes that a post quotes a text, which may be cut off or have lost its indentation. */
  public void quoted(Source text) {
    omissions.quoted(text);
  }

  /** Tells whether a text stands under no command. */
  public boolean isQuoted(Source text) {
    return omissions.isQuoted(text);
  }

  /** Makes a file's content unknown again. */
  public void forgetFile(FilePath path, PlaceDraft place) {
    if (place.file(path).orElse(null) instanceof FileState.Present earlier) {
      withdraw(earlier.source());
    }
    place.forget(FileState.class, file -> file.path().equals(path));
  }

  /** Offers a command to every family, and returns those that knew it. */
  public List<InputFamily> readCommand(Invocation invocation) {
    int before = problems.size();
    List<InputFamily> readers = offer(family -> family.readCommand(invocation, this));
    // A program prints what it accepts, so an error in its output is a line that was not
    // understood.
    for (Problem problem :
        problems.size() > before ? Iterables.skip(problems, before) : List.<Problem>of()) {
      if (problem.severity() == Severity.ERROR) {
        passOver(problem.span(), problem.message());
      }
    }
    return readers;
  }

  /** Offers a log, or output with no command, to every family, and tells whether any read it. */
  public boolean readText(Source text, PlaceDraft place) {
    offered.add(text);
    for (InputFamily owner : families) {
      Source rest = owner.leftToOthers(text);
      if (!rest.equals(text)) {
        return !offer(family -> family.readText(family.equals(owner) ? text : rest, place, this))
            .isEmpty();
      }
    }
    return !offer(family -> family.readText(text, place, this)).isEmpty();
  }

  /** Whether this very text went through {@link #readText}. */
  public boolean wasOffered(Source text) {
    return offered.contains(text);
  }

  private List<InputFamily> offer(Predicate<InputFamily> reads) {
    List<InputFamily> readers = new ArrayList<>();
    for (InputFamily family : families) {
      if (reads.test(family)) {
        readers.add(family);
      }
    }
    return readers;
  }

  /**
   * Runs each family's finish step, and freezes the result.
   *
   * @param stated what holds in every place, including those that a finish step makes
   */
  public Snapshot finish(List<Source> sourcesRead, List<? extends Observation> stated) {
    Runnable state = () -> places.values().forEach(place -> stated.forEach(place::observe));
    stated.forEach(this::share);
    state.run();
    for (InputFamily family : families) {
      family.finish(this);
      state.run();
    }
    everMade.forEach(place -> place.commands().forEach(this::share));
    boolean failed = places.values().stream().anyMatch(PlaceDraft::showsSymptoms);
    List<Problem> weighed = omissions.settle(problems, failed);
    omissions.readings(sourcesRead).forEach(this::share);
    Map<PlaceDraft, Place> built = new LinkedHashMap<>();
    places.values().stream()
        .sorted(Comparator.comparing(PlaceDraft::kind))
        .forEachOrdered(place -> built.put(place, place.build(place.node().map(built::get))));
    List<Problem> sorted =
        weighed.stream().sorted(Comparator.comparing(Problem::span, Span.READING_ORDER)).toList();
    return new AssembledSnapshot(List.copyOf(built.values()), shared, sorted, sourcesRead);
  }
}
