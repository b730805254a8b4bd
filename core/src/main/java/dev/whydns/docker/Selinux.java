package dev.whydns.docker;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;

/** Whether SELinux is enabled, which it also is in permissive mode. */
public record Selinux(boolean enabled, Span span) implements Observation {}
