package dev.whydns.rules.coredns;

import com.google.common.collect.Iterables;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.coredns.log.LogEntry.Obstacle;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.view.View;
import dev.whydns.view.coredns.CoreDns;
import dev.whydns.view.coredns.CoreDnsStep;
import dev.whydns.view.coredns.StartUpFault;
import dev.whydns.view.coredns.ZoneClash;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * {@code coredns-duplicate-zone}: a zone is served twice, or a block repeats a once-only plugin.
 */
public final class DuplicateZone extends Diagnosis {
  static final Rule RULE = ServerTopics.COREDNS.rule("coredns-duplicate-zone", DuplicateZone::find);

  private final Optional<DomainName> zone;
  private final Optional<String> plugin;

  private DuplicateZone(Draft draft, Optional<DomainName> zone, Optional<String> plugin) {
    super(draft);
    this.zone = zone;
    this.plugin = plugin;
  }

  /** Returns the zone that two keys claim, if that is the fault. */
  public Optional<DomainName> zone() {
    return zone;
  }

  /** Returns the plugin that a block repeats, if that is the fault. */
  public Optional<String> plugin() {
    return plugin;
  }

  private static List<DuplicateZone> find(Context context) {
    List<DuplicateZone> found = new ArrayList<>();
    for (Probing probing : Probing.eachCorefile(context.view())) {
      CoreDns server = probing.server();
      Set<Span> blamed = new HashSet<>();
      for (ZoneClash clash : server.clashes()) {
        if (blamed.add(clash.evidence().span())) {
          Draft draft = withSymptoms(describe(server, clash), probing);
          fixes(clash).forEach(draft::fix);
          found.add(new DuplicateZone(draft, Optional.of(clash.zone()), Optional.empty()));
        }
      }
      for (StartUpFault repeat : Iterables.filter(server.faults(), StartUpFault::isRepeat)) {
        Draft draft = withSymptoms(describe(server, repeat), probing);
        fixes(server, repeat).forEach(draft::fix);
        found.add(new DuplicateZone(draft, Optional.empty(), Optional.of(repeat.plugin())));
      }
    }
    return found.isEmpty() ? fromLog(context.view()) : found;
  }

  private static List<DuplicateZone> fromLog(View view) {
    for (LogLine<LogEntry.StartFailure> line : LogLine.all(view, LogEntry.StartFailure.class)) {
      if (line.entry().isDueTo(Obstacle.REPEAT)) {
        Draft draft =
            Diagnosis.error(
                    "CoreDNS does not start, because its Corefile or an import repeats a zone or a"
                        + " plugin")
                .at(line.place())
                .explaining(line.evidence())
                .toBeConfirmedBy(Assumption.COREDNS_IMPORTS.settledBy())
                .fix("remove the repeat that the log names");
        return List.of(new DuplicateZone(draft, Optional.empty(), Optional.empty()));
      }
    }
    return List.of();
  }

  private static Draft describe(CoreDns server, ZoneClash clash) {
    String zone = clash.zone().isRoot() ? "the root zone" : clash.zone().toString();
    String message = "CoreDNS does not start, because %s is served twice on port %s";
    Draft draft =
        Diagnosis.error(message.formatted(zone, clash.port())).citing(List.of(clash.evidence()));
    if (clash.rebound().isPresent()) {
      return draft;
    }
    Span first = clash.first().word().span();
    return server.isOnlyCustom() && first.source().equals(server.corefile().source())
        ? draft.toBeConfirmedBy(CoreDns.COREFILE)
        : draft.citing(first, "it is first served here");
  }

  private static Draft describe(CoreDns server, StartUpFault repeat) {
    String release = repeat.acceptedBy().isEmpty() ? "" : server.release() + " ";
    String message = "CoreDNS %sdoes not start, because a block has %s more than once";
    Draft draft =
        Diagnosis.error(message.formatted(release, repeat.plugin()))
            .citing(repeat.word().span(), repeat.complaint())
            .assuming(repeat.assumptions());
    for (Directive first : Iterables.limit(copies(server, repeat), 1)) {
      draft.citing(first.name().span(), "the block already has it here");
    }
    repeat.doubt().ifPresent(draft::toBeConfirmedBy);
    return draft;
  }

  /** Returns the lines of the repeated plugin in its block. */
  private static List<Directive> copies(CoreDns server, StartUpFault repeat) {
    for (ServerBlock block : server.corefile().blocks()) {
      List<Directive> lines = block.directives(repeat.plugin());
      if (lines.stream().anyMatch(line -> line.span().contains(repeat.word().span()))) {
        return lines;
      }
    }
    return List.of();
  }

  private static Draft withSymptoms(Draft draft, Probing probing) {
    return draft
        .at(probing.place())
        .explaining(probing.loggedObstacles(Obstacle.REPEAT))
        .explaining(probing.failures(trace -> trace.has(CoreDnsStep.DoesNotStart.class)));
  }

  private static List<Fix> fixes(ZoneClash clash) {
    if (clash.rebound().isPresent()) {
      return List.of(Fix.of("bind " + clash.rebound().get() + " only once"));
    }
    Source again = clash.second().word().span().source();
    boolean imported = !again.equals(clash.first().word().span().source());
    return List.of(
        Fix.of(
            imported && again.name().contains(".server")
                ? "move the block's plugins, without its braces, to a key that ends in .override"
                : "merge the two blocks into one"),
        Fix.of("give the second block a narrower zone, or give each its own port or bind address")
            .costing("a query reaches only one of the blocks"));
  }

  /** Of two lines that differ, only the user knows which is meant. */
  private static List<Fix> fixes(CoreDns server, StartUpFault repeat) {
    boolean alike =
        copies(server, repeat).stream().map(line -> line.lines().toString()).distinct().count()
            == 1;
    Optional<Directive> copy = CorefileEdits.around(repeat.word().span(), server.corefile());
    return List.of(
        Fix.of("keep one " + repeat.plugin() + " in the block")
            .editing(alike && copy.isPresent() ? CorefileEdits.delete(copy.get()) : List.of()),
        Fix.of("move the other to a server block for its own zone"));
  }
}
