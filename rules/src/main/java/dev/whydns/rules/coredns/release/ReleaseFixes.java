package dev.whydns.rules.coredns.release;

import dev.whydns.diagnosis.Fix;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.edits.Words;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.view.coredns.StartUpFault;
import java.util.List;
import java.util.Map;

/** What to do about a line that CoreDNS refuses. */
final class ReleaseFixes {
  private static final String CORRECT = "correct the line, or delete it";

  private static final Map<String, String> RESPELT =
      Map.of(
          "proxy", "forward",
          "startup", "on startup",
          "shutdown", "on shutdown",
          "no_reload", "reload 0",
          "set", "response set",
          "clear", "response clear");

  private static final Map<String, String> NEEDLESS =
      Map.of(
          "upstream", "CoreDNS looks up outside targets through itself",
          "resyncperiod", "CoreDNS watches the API for changes");

  private static final Map<String, String> REWORKED =
      Map.of(
          "reverse", "replace reverse with a template for A and one for PTR",
          "transfer", "move the addresses to the transfer plugin: transfer { to ... }");

  private ReleaseFixes() {}

  static List<Fix> forInvalid(RefusedLine line) {
    Fix correct = Fix.of(CORRECT).editing(respelling(line.fault()));
    return line.upgrade()
        .map(release -> List.of(correct, running(release)))
        .orElse(List.of(correct));
  }

  static List<Fix> forPlugin(RefusedLine line) {
    StartUpFault fault = line.fault();
    String plugin = Prose.quote(fault.plugin());
    if (!fault.acceptedBy().isEmpty()) {
      return forOtherRelease(line);
    }
    if (fault.isSlip()) {
      return List.of(Fix.of(CORRECT));
    }
    if (line.isOfNodeLocalCache()) {
      return List.of(
          Fix.of("move " + plugin + " to the cluster's CoreDNS, and forward its zones there"));
    }
    return List.of(
        Fix.of("correct the name, or delete the line").editing(respelling(fault)),
        Fix.of("run a build of CoreDNS that includes " + plugin)
            .costing("an image of your own to maintain"));
  }

  /** Returns the fixes for a plugin or an option that only other releases have. */
  static List<Fix> forOtherRelease(RefusedLine line) {
    Word setting = line.fault().setting();
    String name = setting.text();
    Fix delete = Fix.of("delete " + Prose.quote(name)).editing(deletion(line));
    if (line.upgrade().isPresent()) {
      return List.of(running(line.upgrade().get()), delete.costing("what it does is lost"));
    }
    String successor = RESPELT.get(name);
    if (successor != null) {
      return List.of(
          Fix.of("replace " + name + " with " + successor)
              .editing(Words.replace(setting, successor)));
    }
    if (NEEDLESS.containsKey(name)) {
      return List.of(
          Fix.of("delete the " + name + " line: " + NEEDLESS.get(name)).editing(deletion(line)));
    }
    String rework = REWORKED.get(name);
    return List.of(rework == null ? delete : Fix.of(rework));
  }

  private static Fix running(Version release) {
    return Fix.of("run CoreDNS " + release + " or later");
  }

  private static List<Edit> deletion(RefusedLine line) {
    Span setting = line.fault().setting().span();
    return line.server()
        .flatMap(server -> CorefileEdits.around(setting, server.corefile()))
        .filter(directive -> directive.name().span().equals(setting))
        .map(CorefileEdits::delete)
        .orElse(List.of());
  }

  private static List<Edit> respelling(StartUpFault fault) {
    return fault.correction().map(meant -> Words.replace(fault.word(), meant)).orElse(List.of());
  }
}
