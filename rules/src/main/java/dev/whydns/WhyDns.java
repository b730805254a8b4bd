package dev.whydns;

import com.google.common.base.Throwables;
import dev.whydns.change.Verifier;
import dev.whydns.diagnosis.Diff;
import dev.whydns.diagnosis.Finding;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.diagnosis.Verification;
import dev.whydns.engine.Engine;
import dev.whydns.engine.Policy;
import dev.whydns.machine.Environment;
import dev.whydns.machine.ProgramSettings;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.rules.BuiltInRules;
import dev.whydns.simulation.coredns.DirectQuery;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import dev.whydns.text.Prose;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tells why a name does not resolve, from text alone. Nothing here reads a file or sends a packet.
 *
 * <pre>{@code
 * Report report = WhyDns.check(Source.of("Corefile", corefile), Source.of("resolv.conf", conf));
 * report.findings().forEach(System.out::println);
 * }</pre>
 */
public final class WhyDns {
  private WhyDns() {}

  /** Starts a snapshot, to which a caller adds sources and what else it knows. */
  public static SnapshotBuilder snapshot() {
    return new SnapshotBuilder();
  }

  /** Starts a snapshot with other limits than the standard ones. */
  public static SnapshotBuilder snapshot(Limits limits) {
    return new SnapshotBuilder(limits);
  }

  /** Reads files and terminal transcripts into one snapshot. */
  public static Snapshot read(Source... sources) {
    SnapshotBuilder builder = snapshot();
    List.of(sources).forEach(builder::add);
    return builder.build();
  }

  /** Checks files and terminal transcripts with every built-in rule. */
  public static Report check(Source... sources) {
    return check(read(sources));
  }

  /**
   * Tells why the lookup behind an exception failed. Its causes are read too.
   *
   * @param context files and transcripts of the place where it was thrown, if there are any
   */
  public static Report check(Throwable failure, Source... context) {
    SnapshotBuilder builder = snapshot();
    List.of(context).forEach(builder::add);
    builder.add(Source.of("stack trace", Throwables.getStackTraceAsString(failure)));
    return check(builder.build());
  }

  /** Checks a snapshot with every built-in rule. */
  public static Report check(Snapshot snapshot) {
    return checker().check(snapshot);
  }

  /** Checks a snapshot with these rules only. */
  public static Report check(Snapshot snapshot, Collection<? extends Rule> rules) {
    return Engine.run(snapshot, Simulator::new, rules);
  }

  /** Returns a check with every built-in rule, to be adjusted. */
  public static Checker checker() {
    return new Checker(rules(), Policy.EVERYTHING);
  }

  /**
   * Tries the fixes of a report, and returns it with {@link Report#isVerified} telling which hold.
   * Each try reads and checks the input again, so only the first {@code most} fixes that have edits
   * are tried.
   */
  public static Report verify(Report report, int most) {
    return Verifier.verifyAll(report, most);
  }

  /**
   * Applies one fix of a report's finding in memory, drops the observations that it puts out of
   * date, and checks again with the same rules.
   */
  public static Verification verify(Report report, Finding finding, Fix fix) {
    return Verifier.verify(report, finding, fix);
  }

  /**
   * Tells what differs in behaviour between two snapshots: findings that came and went, and names
   * that take another way. The names are taken from what either side mentions.
   *
   * @throws IllegalStateException if a rule crashes
   */
  public static Diff diff(Snapshot before, Snapshot after) {
    return checker().diff(before, after);
  }

  /** Returns the built-in rules. */
  public static List<Rule> rules() {
    return BuiltInRules.all();
  }

  /**
   * Follows one lookup through the snapshot. If it names no place, and the input shows a Corefile
   * but no client, it is put straight to CoreDNS.
   *
   * @throws IllegalArgumentException if the snapshot has no such place to start from
   */
  public static Trace explain(Snapshot snapshot, Lookup lookup) {
    Snapshot part = partOf(snapshot, lookup);
    return new Simulator(part).trace(DirectQuery.of(part, lookup).orElse(lookup));
  }

  private static Snapshot partOf(Snapshot snapshot, Lookup lookup) {
    List<Snapshot> parts =
        snapshot.parts().stream()
            .filter(
                part ->
                    lookup
                        .place()
                        .map(name -> part.place(name).isPresent())
                        .orElse(!part.places().isEmpty()))
            .toList();
    if (parts.size() > 1) {
      throw new IllegalArgumentException(
          "the name could be looked up in "
              + Prose.list(
                  parts.stream()
                      .map(part -> Environment.nameOf(part).orElse("the shared files"))
                      .toList())
              + "; give one of these, or start from a place that only one has");
    }
    return parts.isEmpty() ? snapshot : parts.get(0);
  }

  /**
   * Follows a lookup once for each client. The first trace is that of the lookup's own client, by
   * default the place's C library. nginx is left out unless its resolver is shown. A query that is
   * put straight to CoreDNS has that trace only.
   *
   * @throws IllegalArgumentException if the snapshot has no such place to start from
   */
  public static List<Trace> explainForEachClient(Snapshot snapshot, Lookup lookup) {
    Trace own = explain(snapshot, lookup);
    if (DirectQuery.of(partOf(snapshot, lookup), lookup).isPresent()) {
      return List.of(own);
    }
    Stream<Trace> others =
        Client.all().stream()
            .filter(client -> !client.equals(own.client()))
            .filter(
                client ->
                    !client.equals(Client.NGINX)
                        || !ProgramSettings.at(own.origin(), ProgramSettings.Owner.NGINX).isEmpty())
            .map(client -> explain(snapshot, lookup.by(client)));
    return Stream.concat(Stream.of(own), others).toList();
  }
}
