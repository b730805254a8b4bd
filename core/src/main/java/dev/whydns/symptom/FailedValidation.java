package dev.whydns.symptom;

import dev.whydns.source.Span;
import java.util.List;

/** systemd-resolved rejected an answer under DNSSEC. */
public final class FailedValidation implements Symptom {
  private final String reason;
  private final Span span;

  public FailedValidation(String reason, Span span) {
    this.reason = reason;
    this.span = span;
  }

  /** Returns resolved's own word for it, such as {@code no-signature}. */
  public String reason() {
    return reason;
  }

  @Override
  public Span span() {
    return span;
  }

  @Override
  public String describe() {
    return "systemd-resolved rejects an answer";
  }

  @Override
  public Object subject() {
    return List.of(FailedValidation.class, reason);
  }

  @Override
  public boolean isFailure() {
    return true;
  }
}
