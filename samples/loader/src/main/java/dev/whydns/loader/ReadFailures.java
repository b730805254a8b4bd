package dev.whydns.loader;

import java.io.EOFException;
import java.io.IOException;
import java.io.Serial;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Words a failure to read as one sentence that names the input. */
final class ReadFailures {
  private ReadFailures() {}

  /** Input that is past a limit. The message is a whole sentence. */
  static final class TooLarge extends IOException {
    @Serial private static final long serialVersionUID = 1;

    TooLarge(String sentence) {
      super(sentence);
    }
  }

  static UncheckedIOException of(String name, IOException failure) {
    return new UncheckedIOException(sentence(name, failure), failure);
  }

  private static String sentence(String name, IOException failure) {
    // The archive readers wrap what their stream throws.
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof TooLarge) {
        return String.valueOf(cause.getMessage());
      }
    }
    if (failure instanceof NoSuchFileException) {
      return name + " does not exist";
    }
    if (failure instanceof AccessDeniedException) {
      return name + " may not be read by this user";
    }
    if (failure instanceof EOFException) {
      return name + " is cut short";
    }
    String reason =
        failure instanceof FileSystemException refused ? refused.getReason() : failure.getMessage();
    return name + " cannot be read: " + reason;
  }
}
