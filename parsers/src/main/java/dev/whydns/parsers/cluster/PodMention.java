package dev.whydns.parsers.cluster;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;

/** The command line that names a pod which no object may show. */
public record PodMention(Span span) implements Observation {}
