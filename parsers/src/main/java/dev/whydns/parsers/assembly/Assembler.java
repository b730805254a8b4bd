package dev.whydns.parsers.assembly;

import com.google.common.collect.Lists;
import dev.whydns.machine.Cores;
import dev.whydns.machine.DeclaredUpstream;
import dev.whydns.machine.Environment;
import dev.whydns.machine.PastedSession;
import dev.whydns.machine.Release;
import dev.whydns.machine.Rereading;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.cluster.Completeness;
import dev.whydns.parsers.cluster.KubernetesInputs;
import dev.whydns.parsers.cluster.ManifestNamespace;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.OutputFilter;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.kubectl.ClusterDumpInputs;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.parsers.session.FailureSearch;
import dev.whydns.parsers.session.SessionReader;
import dev.whydns.parsers.suppression.SuppressionParser;
import dev.whydns.parsers.transcript.BulkLines;
import dev.whydns.parsers.transcript.Transcript;
import dev.whydns.parsers.transcript.TranscriptParser;
import dev.whydns.parsers.zone.ZoneFileParser;
import dev.whydns.snapshot.InputReading;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.source.Limits;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import dev.whydns.zone.ZoneFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Decides what each source is and which belong together, and reads them into one snapshot. */
final class Assembler {
  private record Paste(Input input, Parsed<Transcript> parsed) {
    Source source() {
      return input.source();
    }
  }

  private static final int MOST_COMMANDS = 2_000;
  private static final int BATCH = 200;
  private static final Pattern FENCE = Pattern.compile("(?m)^```");
  private static final Pattern PRINTS_A_FILE =
      Pattern.compile("(?:^| )(?:cat|less|more|head|tail|grep|get|sysctl|-S) |-save\\b");

  private final SnapshotDraft snapshot;
  private final Set<Source> read = new LinkedHashSet<>();
  private final Map<Source, Parsed<Transcript>> split = new HashMap<>();
  private final List<Paste> pastes = new ArrayList<>();
  private final List<LooseFile> files = new ArrayList<>();

  private final Set<Source> withFailures = new HashSet<>();
  private final String looseMachine;
  private final UnaryOperator<Source> swap;

  /**
   * Starts on one part of the input; the main part has no name. It reads {@code swap}'s result in
   * place of each source, as when a fix is tried.
   */
  Assembler(String partName, Limits limits, UnaryOperator<Source> swap, Rereading again) {
    snapshot = new SnapshotDraft(Families.ALL, limits);
    this.swap = swap;
    snapshot.share(again);
    looseMachine = partName.isEmpty() ? SnapshotDraft.UNNAMED_NODE : partName;
    if (!partName.isEmpty()) {
      snapshot.share(new Environment(partName));
    }
  }

  void placeManifestsIn(ManifestNamespace namespace) {
    snapshot.share(namespace);
  }

  void takeManifestsAsComplete() {
    Completeness.of(snapshot).state();
  }

  void failOnUnread() {
    snapshot.omissions().forbid();
  }

  void skip(Problem problem) {
    snapshot.skip(problem);
  }

  /** Machines never merge: those with one host name go by the names of their folders. */
  void readMachines(List<RootReader> machines) {
    Map<String, Long> named =
        machines.stream()
            .collect(Collectors.groupingBy(RootReader::hostName, Collectors.counting()));
    for (RootReader machine :
        machines.stream().sorted(Comparator.comparing(RootReader::label)).toList()) {
      String name = machine.hostName();
      boolean tellsApart =
          name.equals(SnapshotDraft.UNNAMED_NODE)
              ? machines.size() == 1
              : named.getOrDefault(name, 0L) == 1;
      String own = name.equals(SnapshotDraft.UNNAMED_NODE) ? looseMachine : name;
      machine.applyTo(newNode(tellsApart ? own : machine.label()), this);
    }
  }

  void readOutput(List<String> argv, Source saved, PlaceDraft place) {
    Source output = swap.apply(saved);
    Span command = Source.of(output.name(), String.join(" ", argv)).whole();
    Invocation invocation =
        new Invocation(argv, OutputFilter.NONE, output, command, Optional.empty(), place, true);
    if (snapshot.readCommand(invocation).isEmpty() && !output.text().isBlank()) {
      snapshot.passOver(output.span(0, 0), "whydns does not read this output");
    } else {
      read.add(output);
    }
    place.ran(invocation);
  }

  void readNode(String name, NodeBuilder node) {
    node.applyTo(snapshot.node(name), this);
  }

  void readStatedFile(Source stated, FilePath path, PlaceDraft place, Optional<FileFormat> format) {
    Source text = swap.apply(stated);
    if (isText(text)) {
      format.ifPresentOrElse(
          known -> snapshot.readFile(text, path, place, known),
          () -> snapshot.readFile(text, path, place));
      read.add(text);
    }
  }

  void readUpstream(IpAddress address, List<Source> zones) {
    if (zones.isEmpty()) {
      snapshot.share(new DeclaredUpstream(address, Optional.empty()));
    }
    List<ZoneFile> parsed =
        zones.stream()
            .sorted(Input.ORDER)
            .filter(this::isText)
            .map(zone -> snapshot.accept(ZoneFileParser.parse(zone, DomainName.ROOT)))
            .toList();
    parsed.forEach(zone -> snapshot.share(InputReading.read(zone.source(), List.of())));
    if (!parsed.isEmpty()) {
      ZoneFile all =
          new ZoneFile(
              parsed.get(0).source(),
              parsed.stream().flatMap(zone -> zone.records().stream()).toList());
      snapshot.share(new DeclaredUpstream(address, Optional.of(all)));
    }
  }

  void readInputs(List<Input> inputs) {
    Comparator<Input> order =
        Comparator.comparing(Input::source, Input.ORDER)
            .thenComparing(input -> input.kind().orElse(""));
    List<Input> sorted =
        inputs.stream()
            .map(input -> new Input(swap.apply(input.source()), input.kind(), input.named()))
            .sorted(order)
            .toList();
    if (Cores.areShared(sorted.size())) {
      List<Source> early = sorted.stream().filter(this::isSoonSplit).map(Input::source).toList();
      List<Parsed<Transcript>> transcripts =
          Cores.map(early, sorted.size(), TranscriptParser::parse);
      // The snapshot remembers each format, so that it need not be found in turn.
      Cores.map(sorted, sorted.size(), input -> snapshot.formatAt(input.path()));
      IntStream.range(0, early.size()).forEach(at -> split.put(early.get(at), transcripts.get(at)));
    }
    for (int at = 0; at < sorted.size(); at++) {
      Input input = sorted.get(at);
      if ((at == 0 || order.compare(sorted.get(at - 1), input) != 0) && isText(input.source())) {
        classify(input);
      }
    }
    readPastes();
    readLooseFiles();
  }

  /**
   * Tells whether it is worth splitting a source into commands before its turn, on another core.
   */
  private boolean isSoonSplit(Input input) {
    return input.kind().filter(kind -> !kind.equals(Input.TRANSCRIPT)).isEmpty()
        && !Excerpts.isLong(input.source())
        && Input.faultOf(input.source(), snapshot.limits()).isEmpty();
  }

  Snapshot finish(List<Release> stated) {
    List<Source> sources =
        read.stream()
            .flatMap(source -> source.madeOf().stream())
            .distinct()
            .sorted(Input.ORDER)
            .toList();
    sources.forEach(
        source -> snapshot.accept(SuppressionParser.parse(source)).forEach(snapshot::share));
    return snapshot.finish(sources, stated);
  }

  private void classify(Input input) {
    Source source = input.source();
    Optional<FileFormat> named =
        input.kind().isPresent()
            ? snapshot.format(input.kind().get())
            : snapshot.formatAt(input.path());
    if (input.isBlank()
        && !named
            .map(format -> LooseFile.of(input, format).path())
            .equals(Optional.of(FilePath.RESOLV_CONF))) {
      refuse(source, "is empty");
      return;
    }
    if (!input.named() && input.kind().filter(Candidates::needNotBeAboutDns).isPresent()) {
      snapshot.omissions().found(source);
    }
    if (named.isPresent() && input.kind().isPresent()) {
      files.add(LooseFile.of(input, named.get()));
      return;
    }
    if (input.kind().isEmpty() && ClusterDumpInputs.isDump(source)) {
      classify(new Input(source, Optional.of(ClusterDumpInputs.KIND)));
      return;
    }
    boolean plain = input.kind().isEmpty() && BulkLines.isOnlyObjects(source);
    // There is no command or prose to find in kubectl's objects.
    Source glance = plain ? Source.of(source.name(), "") : BulkLines.thinnedOut(source);
    Parsed<Transcript> parsed =
        Optional.ofNullable(split.remove(glance)).orElseGet(() -> TranscriptParser.parse(glance));
    Supplier<Paste> paste =
        () -> new Paste(input, glance.equals(source) ? parsed : TranscriptParser.parse(source));
    if (input.kind().isPresent() || isSession(glance, parsed.value(), named.isPresent())) {
      pastes.add(paste.get());
      return;
    }
    List<FileFormat> formats =
        named
            .or(() -> plain ? asManifest(source) : Optional.empty())
            .map(List::of)
            .orElseGet(() -> snapshot.formatsOf(source));
    boolean marked =
        named.isEmpty()
            && (glance.text().contains("```")
                || parsed.value().entries().stream().anyMatch(Transcript.Entry::isProse));
    boolean showsFailure = !formats.isEmpty() && !marked && FailureSearch.findsAnyIn(source);
    boolean trueToName =
        named
            .filter(format -> format.recognises().test(source) || format.fitsOpeningOf(source))
            .isPresent();
    if (showsFailure) {
      withFailures.add(source);
    }
    if (formats.isEmpty() || marked || (showsFailure && !trueToName)) {
      pastes.add(paste.get());
    } else if (formats.size() == 1) {
      files.add(LooseFile.of(input, formats.get(0)));
    } else {
      refuse(source, "could be any of " + Prose.list(formats) + "; say which with --as KIND");
    }
  }

  private Optional<FileFormat> asManifest(Source objects) {
    return snapshot
        .format(KubernetesInputs.MANIFEST)
        .filter(format -> format.recognises().test(Excerpts.ends(objects)));
  }

  /**
   * A file's comments and scripts may hold commands. So a text whose name is known has to open with
   * one, or have a fence or a full prompt at its left edge. And behind {@code #}, a text that reads
   * as a file needs a command that could have printed it.
   */
  private boolean isSession(Source source, Transcript transcript, boolean named) {
    if (named
        && (FENCE.matcher(source.text()).find()
            || transcript.commands().stream().anyMatch(Assembler::standsAtAPrompt))) {
      return true;
    }
    List<Transcript.Entry> commands =
        transcript.entries().stream()
            .limit(named ? 1 : Long.MAX_VALUE)
            .filter(entry -> entry.command().isPresent())
            .toList();
    boolean certain =
        commands.stream()
            .anyMatch(
                entry ->
                    entry.prompt().filter(prompt -> prompt.text().equals("#")).isEmpty()
                        || PRINTS_A_FILE.matcher(entry.command().orElseThrow().text()).find());
    return certain || (!named && !commands.isEmpty() && snapshot.formatsOf(source).isEmpty());
  }

  private static boolean standsAtAPrompt(Transcript.Entry entry) {
    String line = entry.command().orElseThrow().span().wholeLine().text();
    return entry
        .prompt()
        .filter(prompt -> !prompt.text().equals("#") && line.startsWith(prompt.text()))
        .isPresent();
  }

  /** Most transcripts of a fleet touch nothing of the others, so they are read on all cores. */
  private void readPastes() {
    boolean pays = Cores.areShared(pastes.size());
    for (List<Paste> batch : Lists.partition(pastes, BATCH)) {
      List<Optional<SnapshotDraft>> ahead =
          pays ? Cores.map(batch, pastes.size(), this::readApart) : List.of();
      int joined = 0;
      for (int at = 0; at < batch.size(); at++) {
        // A transcript that names no machine is about the only one so far.
        if (pays
            && snapshot.eachNode().limit(2).count() != 1
            && ahead.get(at).filter(SnapshotDraft::join).isPresent()) {
          noteRead(batch.get(at));
          joined++;
        } else {
          readPaste(batch.get(at));
        }
      }
      pays = 4 * joined > batch.size();
    }
  }

  private Optional<SnapshotDraft> readApart(Paste paste) {
    Transcript transcript = paste.parsed().value();
    return Optional.of(snapshot.apart())
        .filter(
            draft ->
                transcript.commands().size() <= MOST_COMMANDS
                    && SessionReader.read(
                        transcript, draft, UnaryOperator.identity(), paste.input().named()));
  }

  private void noteRead(Paste paste) {
    paste.parsed().problems().forEach(snapshot::skip);
    read.add(paste.source());
    snapshot.share(new PastedSession(paste.source()));
  }

  private void readPaste(Paste paste) {
    if (paste.parsed().value().commands().size() > MOST_COMMANDS) {
      refuse(
          paste.source(),
          "has more than the limit of "
              + MOST_COMMANDS
              + " commands; cut it down to those that matter");
      return;
    }
    int before = snapshot.mark();
    UnaryOperator<String> names = new NodeNames(paste.source(), paste.parsed().value(), snapshot);
    if (SessionReader.read(paste.parsed().value(), snapshot, names, paste.input().named())) {
      noteRead(paste);
      return;
    }
    snapshot.withdraw(paste.source());

    snapshot.places().stream()
        .filter(place -> snapshot.isNew(place, before))
        .forEach(snapshot::remove);
    List<FileFormat> formats = snapshot.formatsOf(paste.source());
    List<Transcript.Entry> commands = paste.parsed().value().commands();
    if (formats.size() == 1) {
      files.add(LooseFile.of(paste.input(), formats.get(0)));
    } else if (commands.isEmpty()) {
      refuse(
          paste.source(),
          "is not a file or a transcript that whydns knows; if it is one, say which with --as"
              + " KIND");
    } else {
      String first = commands.get(0).command().orElseThrow().text();
      refuse(
          paste.source(),
          "has no command whose output whydns reads; the first is " + Prose.quote(first));
    }
  }

  private void readLooseFiles() {
    if (files.isEmpty()) {
      return;
    }
    List<FilePath> paths = files.stream().map(LooseFile::path).toList();
    List<PlaceDraft> nodes = snapshot.nodes();
    boolean distinct = new HashSet<>(paths).size() == paths.size();
    if (distinct && nodes.size() == 1 && !nodes.get(0).holdsAny(paths)) {
      readFiles(files, nodes.get(0));
    } else if (distinct) {
      readFiles(files, newNode(looseMachine));
    } else {
      LooseFile.intoMachines(files).forEach((name, own) -> readFiles(own, newNode(name)));
    }
  }

  private PlaceDraft newNode(String name) {
    String unique = name;
    for (int count = 2; snapshot.find(unique).isPresent(); count++) {
      unique = name + " (" + count + ")";
    }
    return snapshot.node(unique);
  }

  private void readFiles(List<LooseFile> own, PlaceDraft node) {
    for (LooseFile file : own) {
      snapshot.readFile(file.source(), file.path(), node, file.format());
      read.add(file.source());
      if (withFailures.contains(file.source())) {
        FailureSearch.read(file.source(), node, snapshot);
      }
    }
  }

  private boolean isText(Source source) {
    Optional<String> fault = Input.faultOf(source, snapshot.limits());
    fault.ifPresent(reason -> refuse(source, reason));
    return fault.isEmpty();
  }

  private void refuse(Source source, String reason) {
    snapshot.skip(Problem.error(source.span(0, 0), source.name() + " " + reason));
  }
}
