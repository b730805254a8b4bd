package dev.whydns.symptom;

import dev.whydns.net.Endpoint;
import dev.whydns.source.Span;
import java.util.List;

/** A reply that dig or host threw away because it came from another address than the one asked. */
public final class UnexpectedReply implements Symptom {
  private final Endpoint from;
  private final Endpoint expected;
  private final Span span;

  public UnexpectedReply(Endpoint from, Endpoint expected, Span span) {
    this.from = from;
    this.expected = expected;
    this.span = span;
  }

  public Endpoint from() {
    return from;
  }

  public Endpoint expected() {
    return expected;
  }

  @Override
  public Span span() {
    return span;
  }

  @Override
  public boolean isFailure() {
    return true;
  }

  @Override
  public String describe() {
    return "the reply to a query for " + expected.address() + " comes from " + from.address();
  }

  @Override
  public Object subject() {
    return List.of(UnexpectedReply.class, from, expected);
  }
}
