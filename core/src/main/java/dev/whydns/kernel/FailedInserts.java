package dev.whydns.kernel;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import java.util.Optional;

/**
 * How many packets were dropped because another took their entry of the connection table first.
 *
 * @param total the sum over all processors since boot
 * @param earlier the total that the input showed before
 * @param span the largest counter
 */
public record FailedInserts(long total, Optional<Long> earlier, Span span) implements Observation {}
