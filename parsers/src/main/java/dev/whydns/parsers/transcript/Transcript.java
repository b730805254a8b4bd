package dev.whydns.parsers.transcript;

import dev.whydns.source.Source;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/** A terminal session or a bug report, cut into commands with their output, and other text. */
public interface Transcript {
  /** Returns the entries in the order in which they stand. */
  List<Entry> entries();

  /** Returns the entries that have a command. */
  default List<Entry> commands() {
    return entries().stream().filter(entry -> entry.command().isPresent()).toList();
  }

  /** A command and its output, a block of text that no command printed, or a line of prose. */
  interface Entry {
    /** Returns the prompt before the command, if there was one. */
    Optional<Prompt> prompt();

    /** Returns the command line, with its continuation lines joined. */
    Optional<Word> command();

    /** Returns the here-document that was fed to the command. */
    Optional<Source> input();

    /**
     * Returns the text, free of colour codes and of the paste's indentation or quote marks. {@link
     * Span#original()} leads from it to the text that was parsed.
     */
    Source text();

    /** Tells whether the author cut lines out of the output, or did not paste it at all. */
    boolean isAbridged();

    /** Tells whether this is a sentence of the author's. */
    boolean isProse();

    /** Tells whether this is prose, or an unfenced block of mere words in whatever language. */
    boolean isWording();

    /** Returns the line of prose that leads into the run of entries to which this one belongs. */
    Optional<Word> caption();
  }
}
