package dev.whydns.parsers.assembly;

import dev.whydns.machine.FileState;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.session.SessionReader;
import dev.whydns.parsers.transcript.Transcript;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives each machine of a transcript its name in the snapshot. A nameless one is the only machine
 * known so far, and a named one is its namesake, unless the two have a file in common.
 */
final class NodeNames implements UnaryOperator<String> {
  private final Source paste;
  private final Transcript transcript;
  private final SnapshotDraft snapshot;
  private final Optional<String> onlyNode;
  private final Map<String, String> names = new HashMap<>();
  private @Nullable SnapshotDraft trial;

  NodeNames(Source paste, Transcript transcript, SnapshotDraft snapshot) {
    this.paste = paste;
    this.transcript = transcript;
    this.snapshot = snapshot;
    List<PlaceDraft> known = snapshot.eachNode().limit(2).toList();
    onlyNode = known.size() == 1 ? Optional.of(known.get(0).name()) : Optional.empty();
  }

  @Override
  public String apply(String host) {
    return names.computeIfAbsent(host, this::choose);
  }

  private String choose(String host) {
    boolean nameless = host.equals(SnapshotDraft.UNNAMED_NODE);
    String name = nameless ? onlyNode.orElse(host) : host;
    boolean clashes =
        !names.containsValue(name)
            && snapshot.find(name).filter(other -> other.holdsAny(filesOf(host))).isPresent();
    return !clashes ? name : nameless ? paste.name() : name + " in " + paste.name();
  }

  /** Reads the transcript by itself, which is dear, to see which files it shows of a machine. */
  private List<FilePath> filesOf(String host) {
    if (trial == null) {
      trial = new SnapshotDraft(Families.ALL, snapshot.limits());
      SessionReader.read(transcript, trial, UnaryOperator.identity(), true);
    }
    return trial.find(host).stream()
        .flatMap(node -> node.all(FileState.class).stream())
        .map(FileState::path)
        .toList();
  }
}
