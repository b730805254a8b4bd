package dev.whydns.view;

import dev.whydns.machine.Libc;
import dev.whydns.nss.NssAction;
import dev.whydns.nss.NssChain;
import dev.whydns.nss.NssSource;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.SourceAsked;
import dev.whydns.view.step.SourceEnded;
import java.util.List;
import java.util.Optional;

/** glibc's hosts line at one place, and how far an ordinary outside name gets along it. */
public final class HostsOrder {
  private final PlaceView here;
  private final NssChain chain;

  private HostsOrder(PlaceView here, NssChain chain) {
    this.here = here;
    this.chain = chain;
  }

  static Optional<HostsOrder> at(PlaceView here) {
    return Libc.hostsChain(here.place()).map(chain -> new HostsOrder(here, chain));
  }

  /** Returns the sources that this release of glibc consults. */
  public NssChain chain() {
    return chain;
  }

  public boolean lists(String module) {
    return chain.sources().stream().anyMatch(source -> source.is(module));
  }

  /** Returns the first source that takes the name to DNS, or that may, being unknown. */
  public Optional<NssSource> dnsSource() {
    Trace trace = trace();
    List<NssSource> ended = trace.decisions(SourceEnded.class).map(SourceEnded::source).toList();
    boolean resolvedStopped = here.runs(Program.RESOLVED).is(false);
    return trace
        .decisions(SourceAsked.class)
        .map(SourceAsked::source)
        .filter(
            source ->
                source.is("dns")
                    || (source.is("resolve") && !resolvedStopped)
                    || !ended.contains(source))
        .findFirst();
  }

  /** Returns the source whose brackets end the lookup. */
  public Optional<NssSource> stopper() {
    return trace()
        .decisions(SourceEnded.class)
        .filter(ended -> ended.action() != NssAction.CONTINUE)
        .map(SourceEnded::source)
        .findFirst();
  }

  /** Tells whether the name gets as far as a module. */
  public boolean reaches(String module) {
    return trace().decisions(SourceAsked.class).anyMatch(asked -> asked.source().is(module));
  }

  /** Only root is sure to read the file whose line this is. */
  private Trace trace() {
    boolean hidden = here.path(FilePath.NSSWITCH_CONF).rootOnly().isPresent();
    return here.view().trace(hidden ? here.outsideLookup().asRoot() : here.outsideLookup());
  }
}
