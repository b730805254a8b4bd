package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import java.util.Optional;

/** The distribution that os-release names, such as {@code ubuntu} and {@code 22.04}. */
public record OsRelease(String id, Optional<Version> version, Span span) implements Observation {}
