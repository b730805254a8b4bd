package dev.whydns.parsers.transcript;

import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads what people paste into bug reports: commands behind any usual prompt or none, their output,
 * Markdown fences, indented or quoted blocks, and the prose between them.
 *
 * <pre>{@code
 * for (Transcript.Entry entry : TranscriptParser.parse(source).value().commands()) {
 *   entry.command();  // cat /etc/resolv.conf
 *   entry.text();     // nameserver 127.0.0.53
 * }
 * }</pre>
 */
public final class TranscriptParser {
  private record Entries(List<Transcript.Entry> entries) implements Transcript {
    @Override
    public String toString() {
      return "Transcript of " + Prose.count(commands().size(), "command", "commands");
    }
  }

  private TranscriptParser() {}

  /** Cuts a text into entries. It never throws on content. */
  public static Parsed<Transcript> parse(Source source) {
    Parsed<Source> shown = WrappedLines.rejoin(Gutters.remove(TerminalText.clean(source)));
    Segmenter segmenter = new Segmenter(shown.value());
    return new Parsed<>(
        new Entries(segmenter.entries()),
        Stream.concat(shown.problems().stream(), segmenter.problems().stream()).toList());
  }
}
