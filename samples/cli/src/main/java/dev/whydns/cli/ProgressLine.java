package dev.whydns.cli;

import dev.whydns.text.Printable;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Shows what is being read on one line of a terminal, once a run has turned out to be long. */
final class ProgressLine implements Consumer<String>, AutoCloseable {
  private static final Duration QUIET_START = Duration.ofMillis(500);
  private static final Duration INTERVAL = Duration.ofMillis(100);
  private static final String ERASE_LINE = "\r\u001b[K";
  private static final int LONGEST_NAME = 50;

  private final PrintWriter terminal;
  private final LongSupplier nanoTime;
  private long due;
  private long count;
  private boolean shown;

  ProgressLine(PrintWriter terminal, LongSupplier nanoTime) {
    this.terminal = terminal;
    this.nanoTime = nanoTime;
    this.due = nanoTime.getAsLong() + QUIET_START.toNanos();
  }

  /** Java cannot ask whether standard error is a terminal, so the launcher does. */
  static ProgressLine on(Terminal terminal) {
    return new ProgressLine(
        Boolean.getBoolean("whydns.progress")
            ? terminal.err()
            : new PrintWriter(Writer.nullWriter()),
        System::nanoTime);
  }

  @Override
  public void accept(String name) {
    count++;
    if (nanoTime.getAsLong() - due >= 0) {
      String shownName = Printable.of(name);
      int cut = shownName.length() - LONGEST_NAME;
      show("reading (" + count + ") " + (cut > 0 ? "..." + shownName.substring(cut) : shownName));
    }
  }

  /** Names the next stage, if anything is being shown. */
  void stage(String activity) {
    if (shown) {
      show(activity);
    }
  }

  private void show(String line) {
    terminal.print(ERASE_LINE + line);
    terminal.flush();
    shown = true;
    due = nanoTime.getAsLong() + INTERVAL.toNanos();
  }

  @Override
  public void close() {
    if (shown) {
      terminal.print(ERASE_LINE);
      terminal.flush();
    }
  }
}
