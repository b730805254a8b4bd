package dev.whydns.windows;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;

/** The resolver settings that {@code ipconfig /all} shows. */
public final class WindowsResolver implements Observation {
  private final List<Located<IpAddress>> servers;
  private final List<Word> suffixes;
  private final Span suffixLine;
  private final boolean virtual;

  public WindowsResolver(
      List<Located<IpAddress>> servers, List<Word> suffixes, Span suffixLine, boolean virtual) {
    this.servers = List.copyOf(servers);
    this.suffixes = List.copyOf(suffixes);
    this.suffixLine = suffixLine;
    this.virtual = virtual;
  }

  public List<Located<IpAddress>> servers() {
    return servers;
  }

  /** Returns what is appended to a name without a dot. */
  public List<Word> suffixes() {
    return suffixes;
  }

  /** Returns the line that sets the suffixes, or where they are missing. */
  public Span suffixLine() {
    return suffixLine;
  }

  /** Tells whether the adapter with the servers is a Hyper-V one, as a container's is. */
  public boolean virtual() {
    return virtual;
  }
}
