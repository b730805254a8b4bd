package dev.whydns.view.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.net.DomainName;

/** A plugin that would take a name if the query reached it. */
public interface PluginInterest {
  Directive plugin();

  /** Returns the zone for which it would, as far as its block reaches. */
  DomainName zone();

  /** Tells whether it has the answer itself, and need not ask elsewhere. */
  boolean holds();
}
