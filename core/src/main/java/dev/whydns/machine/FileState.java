package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.Optional;

/** What is at a path. */
public sealed interface FileState extends Observation {
  FilePath path();

  @Override
  default Object subject() {
    return path();
  }

  /** A file's text, with what its parser made of it if its format is known. */
  record Present(FilePath path, Source source, Optional<Object> parsed) implements FileState {}

  /** Proof that a path leads to no file. */
  record Missing(FilePath path, Span span) implements FileState {}
}
