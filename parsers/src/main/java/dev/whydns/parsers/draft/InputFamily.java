package dev.whydns.parsers.draft;

import dev.whydns.source.Source;
import java.util.List;

/** The inputs of one domain. An implementation keeps no state: that belongs in the drafts. */
public interface InputFamily {
  /** The kinds of file that this family reads. */
  default List<FileFormat> formats() {
    return List.of();
  }

  /**
   * Reads a command and its output. Every family is offered every command.
   *
   * @return whether the command is one that this family knows
   */
  default boolean readCommand(Invocation invocation, SnapshotDraft snapshot) {
    return false;
  }

  /**
   * Picks what it knows out of a log, or out of output whose command is not shown. Every family is
   * offered every such text, which may hold anything, so this reports no problem for other lines.
   *
   * @return whether anything was read
   */
  default boolean readText(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    return false;
  }

  /** Returns a log without the lines that can mean nothing to any other family. */
  default Source leftToOthers(Source log) {
    return log;
  }

  /** Derives what needs all inputs together, once they are read. */
  default void finish(SnapshotDraft snapshot) {}
}
