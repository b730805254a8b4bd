package dev.whydns.view.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Evidence;
import dev.whydns.view.server.Forwarding;
import java.util.List;

/** A {@code forward} line, or a {@code proxy} line of an old release. */
public interface ForwardLine extends Forwarding {
  Directive line();

  /** Returns the lines that leave it with no server at all, so that CoreDNS exits. */
  List<Evidence> fatal();

  /** Returns what {@link #fatal} rests on. */
  List<Assumption> assumptions();
}
