package dev.whydns.kernel;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;

/** A sign that something besides iptables handles a node's packets. */
public record ForeignDatapath(Kind kind, Span span) implements Observation {
  /** What handles them. */
  public enum Kind {
    /** Native tables, which a packet passes as well as those of iptables. */
    NFTABLES("native nftables"),
    EBPF("eBPF"),
    OPEN_VSWITCH("Open vSwitch");

    private final String title;

    Kind(String title) {
      this.title = title;
    }

    @Override
    public String toString() {
      return title;
    }
  }

  @Override
  public Object subject() {
    return kind;
  }
}
