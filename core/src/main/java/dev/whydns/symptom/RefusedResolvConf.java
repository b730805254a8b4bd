package dev.whydns.symptom;

import dev.whydns.source.Span;

/** dig, host or nslookup says that it cannot parse resolv.conf, and so sends no query. */
public final class RefusedResolvConf implements Symptom {
  private final Span span;

  public RefusedResolvConf(Span span) {
    this.span = span;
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
    return "a DNS tool refuses resolv.conf";
  }
}
