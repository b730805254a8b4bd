package dev.whydns.assertions;

import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.packet.PacketTrace;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.trace.Trace;

/**
 * AssertJ assertions for configuration. They need {@code assertj-core} on the test class path, and
 * can be imported beside AssertJ's own {@code assertThat}. None passes for want of input.
 *
 * <pre>{@code
 * assertThat(WhyDns.check(snapshot)).hasNoErrors();
 * assertThat(snapshot).from("web").resolves("db.prod").via("10.96.0.10");
 * }</pre>
 */
public final class WhyDnsAssertions {
  private WhyDnsAssertions() {}

  /** Starts assertions on the result of a check. */
  public static ReportAssert assertThat(Report report) {
    return new ReportAssert(report);
  }

  /** Starts assertions on what lookups do in a snapshot. */
  public static SnapshotAssert assertThat(Snapshot snapshot) {
    return new SnapshotAssert(snapshot);
  }

  /** Starts assertions on the way of one lookup. */
  public static TraceAssert assertThat(Trace trace) {
    return new TraceAssert(trace);
  }

  /** Starts assertions on what a change does. */
  public static DiffAssert assertThat(Diff diff) {
    return new DiffAssert(diff);
  }

  /** Starts assertions on the way of a packet through iptables. */
  public static PacketAssert assertThat(PacketTrace trace) {
    return new PacketAssert(trace);
  }

  /** Starts a test of a rule on inline text. */
  public static RuleAssert assertThat(Rule rule) {
    return new RuleAssert(rule);
  }
}
