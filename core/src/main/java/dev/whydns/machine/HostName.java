package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Word;

/** The name that the kernel has for a place. */
public record HostName(Word name) implements Observation {}
