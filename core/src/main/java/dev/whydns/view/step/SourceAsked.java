package dev.whydns.view.step;

import dev.whydns.nss.NssSource;
import dev.whydns.trace.Decision;

/** glibc consults a source of the {@code hosts} line. What the source does is noted under this. */
public record SourceAsked(NssSource source) implements Decision {
  @Override
  public String describe() {
    return "consults the source " + source.name();
  }
}
