package dev.whydns.netconfig;

import dev.whydns.snapshot.Observation;

/**
 * Whether /etc/resolv.conf has the immutable attribute, which keeps every manager from writing it.
 */
public record ResolvConfLock(boolean locked) implements Observation {}
