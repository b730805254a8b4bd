package dev.whydns.kernel;

import dev.whydns.net.DomainName;
import dev.whydns.source.Span;
import dev.whydns.symptom.Symptom;
import java.util.List;
import java.util.Optional;

/**
 * dig shows that the answer for a name does not fit into a plain UDP reply.
 *
 * @param bytes its whole size; empty if only a truncated reply was seen
 */
public record LargeReply(DomainName name, Optional<Integer> bytes, Span span) implements Symptom {
  @Override
  public boolean isFailure() {
    return false;
  }

  @Override
  public Object subject() {
    return List.of(LargeReply.class, name);
  }

  @Override
  public String describe() {
    return bytes
        .map(size -> "the answer for " + name + " has " + size + " bytes")
        .orElse("the answer for " + name + " arrives when it is cut short");
  }
}
