package dev.whydns.snapshot;

import static java.util.Objects.requireNonNull;

import dev.whydns.source.Evidence;
import dev.whydns.source.Source;
import dev.whydns.text.Printable;
import java.util.List;
import java.util.Locale;

/** How much of one source was read, and what was passed over. */
public final class InputReading {
  /** How a source ended. */
  public enum Status {
    /** Nothing that could bear on lookups was passed over. */
    READ,
    /** Something was read, and something was passed over. */
    PARTIAL,
    /** Nothing was read. */
    SKIPPED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Source source;
  private final Status status;
  private final List<Evidence> passedOver;

  private InputReading(Source source, Status status, List<Evidence> passedOver) {
    this.source = requireNonNull(source);
    this.status = status;
    this.passedOver = List.copyOf(passedOver);
  }

  /** Describes a source that was read, but for the given parts. */
  public static InputReading read(Source source, List<Evidence> passedOver) {
    return new InputReading(
        source, passedOver.isEmpty() ? Status.READ : Status.PARTIAL, passedOver);
  }

  /** Describes a source of which nothing was read. */
  public static InputReading skipped(Source source, List<Evidence> reasons) {
    return new InputReading(source, Status.SKIPPED, reasons);
  }

  /** Returns the source as it was given. One that could not be opened has no text. */
  public Source source() {
    return source;
  }

  public Status status() {
    return status;
  }

  /** Returns each command, block or object that was not read, with the reason as its note. */
  public List<Evidence> passedOver() {
    return passedOver;
  }

  @Override
  public String toString() {
    return Printable.of(source.name() + ": " + status);
  }
}
