package dev.whydns.parsers.assembly;

import dev.whydns.machine.Activity;
import dev.whydns.machine.FileState;
import dev.whydns.machine.Inode;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Reads one machine from a folder that mirrors it. */
final class RootReader {
  private static final FilePath NOTHING = FilePath.of("/dev/null");
  private static final FilePath RUNNING_UNITS = FilePath.of("/run/systemd/units");

  private final Root root;
  private final RootKind kind;
  private final Reads reads;
  private final boolean keepsModes;
  private final Set<FilePath> asked = new HashSet<>();
  private final List<BiConsumer<PlaceDraft, Assembler>> statements = new ArrayList<>();
  private final SnapshotDraft trial;
  private String hostName = SnapshotDraft.UNNAMED_NODE;

  /** Asks for the machine's files. It is complete once {@code reads} has finished. */
  RootReader(Root root, RootKind kind, Reads reads) {
    this.root = root;
    this.trial = new SnapshotDraft(Families.ALL, reads.limits);
    this.kind = kind;
    this.reads = reads;
    // Copying or unpacking may have closed every file to others, including one that never is.
    this.keepsModes =
        kind == RootKind.LIVE
            || (kind != RootKind.EXCERPT
                && root.follow("/etc/os-release")
                    .entry()
                    .filter(FileTree.Entry::worldReadable)
                    .isPresent());
    WantedFiles.ofEveryRoot().forEach(pattern -> want(pattern, Optional.empty()));
    if (kind == RootKind.LIVE) {
      noteUnits();
      reads.request(root, FilePath.of("/proc/sys/kernel/hostname"), this::readHostName);
    } else if (kind == RootKind.SOSREPORT) {
      SosCommands.in(root)
          .forEach((path, argv) -> reads.request(root, path, output -> readOutput(argv, output)));
    }
  }

  String hostName() {
    return hostName;
  }

  /** Returns the folder's name, for when the host name does not tell machines apart. */
  String label() {
    return root.nameOf(Root.TOP);
  }

  boolean asksFor(FilePath inTree) {
    return asked.stream().map(root::inTree).anyMatch(inTree::equals);
  }

  void applyTo(PlaceDraft place, Assembler assembler) {
    statements.forEach(statement -> statement.accept(place, assembler));
  }

  private void want(FilePath pattern, Optional<String> fileKind) {
    for (FilePath path : root.expand(pattern)) {
      Root.Destination found = root.follow(path.toString());
      boolean stray =
          !path.equals(pattern)
              && (found.is(FileTree.Kind.FOLDER) || path.fileName().equals("README"));
      if (stray || !asked.add(path)) {
        continue;
      }
      noteInode(path, found);
      if (found.path().equals(NOTHING)) {
        read(Source.of(root.nameOf(path), ""), path, fileKind);
      } else if (found.entry().isPresent()) {
        reads.request(root, path, text -> read(text, path, fileKind));
      } else if (kind.provesAbsenceOf(found.path())) {
        state(new FileState.Missing(found.path(), said(path, found.path() + " does not exist")));
      } else if (isLink(path)) {
        reads.remark(
            root.nameOf(path),
            "is a link to "
                + found.path()
                + ", which is not in "
                + label()
                + ", so its text is unknown");
      }
    }
    Root.Destination folder = root.follow(pattern.folder().toString());
    if (pattern.fileName().contains("*") && folder.is(FileTree.Kind.FORBIDDEN)) {
      reads.skip(root.nameOf(pattern.folder()), "may not be read by this user");
    }
  }

  private boolean isLink(FilePath path) {
    FilePath folder = root.follow(path.folder().toString()).path();
    return root.tree()
        .entry(root.inTree(folder.resolve(path.fileName())))
        .filter(entry -> entry.kind() == FileTree.Kind.LINK)
        .isPresent();
  }

  private void noteInode(FilePath path, Root.Destination found) {
    boolean linked = isLink(path);
    if (linked && !found.is(FileTree.Kind.LINK)) {
      state(
          new Inode(
              path, Optional.of(found.path()), true, said(path, path + " -> " + found.path())));
    }
    boolean placeholder =
        kind.isReplacedAtStart(path)
            && found.entry().filter(entry -> entry.size() == 0).isPresent();
    if (keepsModes && found.is(FileTree.Kind.FILE) && !placeholder) {
      FilePath file = linked ? found.path() : path;
      boolean open = found.entry().orElseThrow().worldReadable();
      String mode = open ? " is readable by all" : " is not readable by all";
      state(new Inode(file, Optional.empty(), open, said(path, file + mode)));
    }
  }

  private void read(Source text, FilePath path, Optional<String> fileKind) {
    if (kind.isReplacedAtStart(path) && text.text().isBlank()) {
      return;
    }
    Optional<String> fault = Input.faultOf(text, reads.limits);
    if (fault.isPresent()) {
      reads.skip(text.name(), fault.get());
      return;
    }
    Optional<FileFormat> format = fileKind.flatMap(trial::format);
    statements.add((place, assembler) -> assembler.readStatedFile(text, path, place, format));
    if (path.equals(FilePath.of("/etc/hostname"))) {
      name(text);
    }
    // Bulky formats name no files, and are not worth parsing twice.
    format
        .or(() -> trial.formatAt(path))
        .or(() -> trial.formatsOf(text).stream().findFirst())
        .filter(known -> known.kind().matches("corefile|(?:dnsmasq|unbound|named).conf|kubelet-.*"))
        .map(known -> known.reader().read(text, path, trial.node(hostName), trial).value())
        .stream()
        .flatMap(parsed -> WantedFiles.namedBy(parsed))
        .forEach(named -> want(named.pattern(), named.kind()));
  }

  private void readHostName(Source text) {
    readOutput(List.of("hostname"), text);
  }

  private void readOutput(List<String> argv, Source output) {
    if (argv.equals(List.of("hostname"))) {
      name(output);
    }
    // Last, because what a command shows outranks the files.
    statements.add((place, assembler) -> assembler.readOutput(argv, output, place));
  }

  private void name(Source text) {
    List<Word> words = text.whole().words();
    if (words.size() == 1) {
      hostName = words.get(0).text();
    }
  }

  /** systemd keeps a link for each unit that runs. */
  private void noteUnits() {
    List<String> units = root.list(RUNNING_UNITS);
    if (units.stream().noneMatch(unit -> unit.startsWith("invocation:"))) {
      return;
    }
    for (Program program :
        List.of(
            Program.RESOLVED,
            Program.NETWORKD,
            Program.NETWORK_MANAGER,
            Program.DNSMASQ,
            Program.AVAHI)) {
      boolean runs = units.contains("invocation:" + program + ".service");
      String state = program + (runs ? " is running" : " is not running");
      state(new Activity(program, runs, said(RUNNING_UNITS, state)));
    }
  }

  private void state(Observation observation) {
    statements.add((place, assembler) -> place.observe(observation));
  }

  /** Evidence needs a line to point at. */
  private Span said(FilePath about, String statement) {
    return Source.of("(" + root.nameOf(about) + ")", statement).whole();
  }
}
