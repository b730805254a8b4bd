package dev.whydns.kernel;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import java.util.List;

/**
 * Whether a device leaves the checksums of what it sends to the hardware, by {@code ethtool -k}.
 */
public record ChecksumOffload(String device, boolean on, Span span) implements Observation {
  @Override
  public Object subject() {
    return List.of(ChecksumOffload.class, device);
  }
}
