package dev.whydns.parsers.session;

import com.google.common.collect.Iterables;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.host.HostInputs;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.parsers.shell.ShellLine;
import dev.whydns.parsers.transcript.BulkLines;
import dev.whydns.parsers.transcript.Transcript;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.FilePath;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Plays a transcript forward into a snapshot. */
public final class SessionReader {
  private static final Pattern SSH_CHATTER = Pattern.compile("OpenSSH_.*|debug\\d: .*");
  private static final int MOST_STEPS = 200;

  /** Commands that show nothing about lookups, and are not worth a remark. */
  private static final Set<String> IDLE =
      Set.of(
          "echo", "printf", "sleep", "clear", "date", "pwd", "whoami", "id", "true", "set", "mkdir",
          "touch", "chattr", "chown");

  /** The words of tools that run a command somewhere which cannot be told. */
  private static final Set<String> RUNS_ELSEWHERE =
      Set.of("exec", "ssh", "nsenter", "chroot", "run", "shell", "--");

  /** Tools whose {@code run} and {@code exec} stay on the machine. */
  private static final Set<String> BUILD_TOOLS =
      Set.of(
          "go", "npm", "npx", "yarn", "pnpm", "bun", "deno", "cargo", "dotnet", "bundle", "poetry",
          "uv", "pipenv", "gradle", "gradlew", "mvn", "flask");

  /** Programs that only list things, so that printing nothing says that there are none. */
  private static final Set<String> LISTERS =
      Set.of(
          "ip",
          "ifconfig",
          "route",
          "netstat",
          "ps",
          "pgrep",
          "ls",
          "nft",
          "dpkg",
          "rpm",
          "resolvconf");

  private final SnapshotDraft snapshot;
  private final boolean readsProse;
  private final Whereabouts places;
  private final StateChanges changes = new StateChanges();
  private final Set<PlaceDraft> used = new HashSet<>();
  private final Set<PlaceDraft> offered = new HashSet<>();
  private boolean readAnything;

  private SessionReader(
      Transcript transcript,
      SnapshotDraft snapshot,
      UnaryOperator<String> nodeName,
      boolean readsProse) {
    this.snapshot = snapshot;
    this.readsProse = readsProse;
    this.places = new Whereabouts(transcript, snapshot, nodeName);
  }

  /**
   * Reads every entry, and tells whether anything was made of any.
   *
   * @param nodeName gives the place's name for each host name in the transcript
   * @param readsProse whether the text between the commands may tell of failures
   */
  public static boolean read(
      Transcript transcript,
      SnapshotDraft snapshot,
      UnaryOperator<String> nodeName,
      boolean readsProse) {
    SessionReader reader = new SessionReader(transcript, snapshot, nodeName, readsProse);
    int before = snapshot.mark();
    transcript.entries().forEach(reader::read);
    reader.dropPlacesMadeForProse(before);
    return reader.readAnything;
  }

  private void dropPlacesMadeForProse(int mark) {
    offered.stream()
        .filter(
            place ->
                snapshot.isNew(place, mark)
                    && !used.contains(place)
                    && place.all(Observation.class).isEmpty())
        .filter(
            place ->
                snapshot.places().stream()
                    .noneMatch(guest -> guest.node().equals(Optional.of(place))))
        .toList()
        .forEach(snapshot::remove);
  }

  private void read(Transcript.Entry entry) {
    Shell shell = places.shellOf(entry);
    if (entry.command().isPresent()) {
      readCommand(entry.command().get(), entry, shell);
      return;
    }
    offered.add(shell.place());
    Source text = entry.text();
    snapshot.quoted(text);
    if (!entry.isProse() && Blocks.readAsFile(entry, shell, snapshot)) {
      readAnything = true;
      if (readsProse) {
        FailureSearch.read(text, shell.place(), snapshot);
      }
    } else if (readsProse && snapshot.readText(text, shell.place())) {
      readAnything = true;
    } else if (!entry.isWording()) {
      snapshot.passOver(
          text.span(0, 0),
          "nothing says what this block is; put the command that printed it on the line above");
    }
  }

  private void readCommand(Word line, Transcript.Entry entry, Shell shell) {
    Source output = entry.text();
    List<Span> remarked = BulkLines.freeLines(output, Outputs::isRemark);
    List<Span> lines =
        remarked.isEmpty()
            ? output.lines()
            : Excerpts.linesThatPass(output, Predicate.not(Set.copyOf(remarked)::contains));
    if (!remarked.isEmpty()) {
      readAnything |=
          snapshot.readText(Outputs.join(output, remarked, Plumbing.NONE), shell.place());
    }
    Span opening = Iterables.find(lines, each -> !SSH_CHATTER.matcher(each.text()).matches(), null);
    if (opening != null && opening.text().startsWith("ssh: ")) {
      // It never got to the other machine, so what it says is about this one.
      offered.add(shell.place());
      readAnything |= snapshot.readText(output, shell.place());
      return;
    }
    if (Outputs.saysNotRun(lines) && ShellLine.parse(line.text()).size() == 1) {
      snapshot.report(Problem.info(lines.get(0), "this command did not run, so it was skipped"));
      search(output, shell.place());
      return;
    }
    List<PlayedCommand> steps = Steps.of(line, entry, shell, places, snapshot);
    if (steps.size() > MOST_STEPS) {
      search(output, shell.place());
      snapshot.skip(
          Problem.warning(
              line.span(),
              "this line has more than " + MOST_STEPS + " commands, so it was skipped"));
      return;
    }
    if (steps.isEmpty() && !lines.isEmpty()) {
      // A login banner, or what was typed in a shell whose prompt is not known.
      search(output, places.top().place());
    }
    List<List<Span>> shares = OutputSplitter.split(steps, lines, snapshot);
    for (int i = 0; i < shares.size(); i++) {
      run(steps.get(i), output, shares.get(i));
    }
    if (shares.size() < steps.size()) {
      PlayedCommand first = steps.get(shares.size());
      snapshot.skip(
          Problem.warning(
              line.span(),
              "nothing shows where the output of "
                  + Prose.quote(String.join(" ", first.command().argv()))
                  + " ends, so it and the rest were skipped; run them one by one"));
      List<Span> rest = lines.subList(shares.stream().mapToInt(List::size).sum(), lines.size());
      readAnything |= snapshot.readText(Outputs.join(output, rest, Plumbing.NONE), first.place());
    }
  }

  private void run(PlayedCommand step, Source wholeOutput, List<Span> lines) {
    used.add(step.place());
    Source output = Outputs.join(wholeOutput, lines, step.plumbing());
    Invocation invocation = step.invocation(output);
    if (FileEdits.apply(step, output, snapshot)) {
      readAnything = true;
      search(output, step.place());
      return;
    }
    boolean pasted = !lines.isEmpty() || wholeOutput.wouldShow("");
    if (FileDisplay.read(step, wholeOutput, lines, snapshot)) {
      readAnything = true;
      if (step.plumbing().rewritten()) {
        snapshot.passOver(step.span(), "the pipeline rewrites the file's lines");
      }
      search(output, step.place());
    } else if (step.plumbing().rewritten()) {
      skip(
          step,
          output,
          "the pipeline rewrites the output of "
              + Prose.quote(step.program())
              + ", so it was skipped");
      return;
    } else if (step.command().environment().keySet().stream()
        .anyMatch(HostInputs.RESOLVER_VARIABLES::contains)) {
      skip(step, output, "this ran with resolver settings of its own, so it was skipped");
      return;
    } else if (step.program().equals(PlayedCommand.ENTRY_POINT)) {
      readAnything |= snapshot.readText(output, step.place());
      return;
    } else if (IDLE.contains(step.program())) {
      return;
    } else if (Outputs.saysNotRun(lines)) {
      search(output, step.place());
      return;
    } else {
      readOutput(step, invocation);
    }
    if (Outputs.saysDenied(step, lines)) {
      snapshot.passOver(step.span(), "this command was denied; run it as root");
    } else if (pasted) {
      step.place().ran(invocation);
    }
  }

  private void readOutput(PlayedCommand step, Invocation invocation) {
    Source output = invocation.output();
    changes.compare(step, output);
    List<InputFamily> readers = snapshot.readCommand(invocation);
    if (!readers.isEmpty() && !FailureSearch.isAmong(readers) && !snapshot.wasOffered(output)) {
      search(output, step.place());
    }
    boolean listsNothing = LISTERS.contains(step.program()) && output.text().isBlank();
    if (!readers.isEmpty() || listsNothing || readUnknown(step, output)) {
      readAnything = true;
    } else {
      String command = Prose.quote(String.join(" ", step.command().argv()));
      snapshot.report(
          Problem.info(step.span(), "skipped " + command + ": whydns does not read this command"));
    }
  }

  /** Any program may print manifests, as helm does, or fail to look a name up. */
  private boolean readUnknown(PlayedCommand step, Source output) {
    if (step.command().argv().stream().anyMatch(RUNS_ELSEWHERE::contains)
        && !BUILD_TOOLS.contains(step.program())) {
      return FailureSearch.findsAnyIn(output)
          && FailureSearch.read(output, snapshot.container(step.program()), snapshot);
    }
    List<FileFormat> formats = snapshot.formatsOf(output);
    if (formats.size() == 1 && formats.get(0).usualPath().apply(step.program()).isEmpty()) {
      snapshot.readFile(output, FilePath.of(step.span().toString()), step.place(), formats.get(0));
      search(output, step.place());
      return true;
    }

    return snapshot.readText(output, step.place());
  }

  private void skip(PlayedCommand step, Source output, String reason) {
    snapshot.report(Problem.info(step.span(), reason));
    search(output, step.place());
  }

  private void search(Source text, PlaceDraft place) {
    offered.add(place);
    readAnything |= FailureSearch.read(text, place, snapshot);
  }
}
