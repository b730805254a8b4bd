package dev.whydns.rules.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.rules.edits.CorefileEdits;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.trace.Trace;
import dev.whydns.view.SampleNames;
import dev.whydns.view.coredns.CoreDns;
import dev.whydns.view.coredns.CoreDnsStep.Kept;
import dev.whydns.view.coredns.PluginInterest;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code coredns-missing-fallthrough}: a plugin claims a zone, and hides names from a later one.
 */
public final class MissingFallthrough extends Diagnosis {
  static final Rule RULE =
      ServerTopics.COREFILE.rule("coredns-missing-fallthrough", MissingFallthrough::find);

  private final String plugin;
  private final DomainName zone;

  private MissingFallthrough(Draft draft, Kept kept) {
    super(draft);
    this.plugin = kept.plugin().name().text();
    this.zone = kept.zone();
  }

  /** Returns the plugin that keeps the names. */
  public String plugin() {
    return plugin;
  }

  public DomainName zone() {
    return zone;
  }

  private static List<MissingFallthrough> find(Context context) {
    return Probing.eachCorefile(context.view()).stream()
        .flatMap(one -> find(one).stream())
        .toList();
  }

  private static Collection<MissingFallthrough> find(Probing probing) {
    Map<Span, MissingFallthrough> byLine = new LinkedHashMap<>();
    Map<Span, List<Evidence>> symptomsByLine = new HashMap<>();
    for (Trace trace : probing.traces()) {
      for (Kept kept : trace.decisions(Kept.class).toList()) {
        Span line = kept.plugin().span();
        if (byLine.containsKey(line)
            || CorefileEdits.blockOf(kept.plugin(), probing.server().corefile()).isEmpty()) {
          continue;
        }
        List<Evidence> symptoms =
            symptomsByLine.computeIfAbsent(
                line, any -> probing.symptoms(seen -> suffers(seen, kept.plugin())));
        boolean missed =
            !symptoms.isEmpty() && kept.isForLaterPlugin() && !SampleNames.isSample(kept.name());
        if (missed || isUnmeant(kept, probing.server())) {
          Draft draft = describe(kept, trace).at(probing.place()).explaining(symptoms);
          fixes(kept).forEach(draft::fix);
          byLine.put(line, new MissingFallthrough(draft, kept));
        }
      }
    }
    return byLine.values();
  }

  /**
   * Keeping a zone is often the point. It is a fault by itself if a later plugin holds the very
   * name, or is left with nothing to do.
   */
  private static boolean isUnmeant(Kept kept, CoreDns server) {
    if (kept.later().isEmpty()) {
      return server.isOnlyCustom() && kept.zone().isRoot();
    }
    PluginInterest later = kept.later().get();
    boolean authoritative =
        kept.plugin().name().is("file") || kept.plugin().name().is("kubernetes");
    boolean spare = authoritative && !kept.zone().isRoot() && later.zone().equals(kept.zone());
    return later.holds() || (later.zone().isIn(kept.zone()) && !spare);
  }

  /** Tells whether a plugin keeps the name as it was typed, and not just under a search domain. */
  private static boolean suffers(Trace trace, Directive plugin) {
    return trace
        .decisions(Kept.class)
        .filter(kept -> kept.plugin().name().equals(plugin.name()) && kept.isForLaterPlugin())
        .anyMatch(kept -> kept.zone().isRoot() || kept.name().equals(Probing.nameOf(trace)));
  }

  private static Draft describe(Kept kept, Trace trace) {
    Directive plugin = kept.plugin();
    List<Directive> lists = plugin.options("fallthrough");
    String zone = kept.zone().isRoot() ? "" : " in " + kept.zone();
    String victim =
        kept.later()
            .map(later -> later.plugin().name().text())
            .orElse("the managed Corefile's plugins");
    String message = "%s keeps every name%s, so queries for %s never reach %s";
    String note =
        lists.isEmpty() ? "this has no fallthrough" : "this does not fall through for the name";
    Draft draft =
        Diagnosis.error(message.formatted(plugin.name(), zone, Probing.spoken(kept.name()), victim))
            .citing(plugin.head(), note)
            .breaking(trace);
    lists.forEach(line -> draft.citing(line.head(), "only these zones fall through"));
    if (kept.later().isPresent()) {
      draft.citing(
          kept.later().get().plugin().head(), "this runs later, whatever the order in the file");
    } else {
      draft.toBeConfirmedBy(CoreDns.COREFILE);
    }
    if (plugin.name().is("file")) {
      trace.needs().forEach(draft::toBeConfirmedBy);
    }
    if (trace.assumptions().contains(Assumption.COREDNS_HOSTS) && !kept.zone().isRoot()) {
      draft.assuming(Assumption.COREDNS_HOSTS);
    }
    return draft;
  }

  private static List<Fix> fixes(Kept kept) {
    Word plugin = kept.plugin().name();
    Fix narrow =
        Fix.of(
            plugin.is("hosts")
                ? "name only the zones that it should serve, after the file: hosts FILE ZONE"
                : "name only the zones that " + plugin + " should serve on its line");
    Fix fall = fallingThrough(kept.plugin(), kept.zone());
    return plugin.is("file")
        ? List.of(narrow, fall.costing("it needs CoreDNS 1.12.2 or later"))
        : List.of(fall, narrow.costing("other names in those zones still fail"));
  }

  private static Fix fallingThrough(Directive plugin, DomainName zone) {
    Fix listing = Fix.of("add " + zone + " to the fallthrough line of " + plugin.name());
    List<Directive> lists = plugin.options("fallthrough");
    if (!lists.isEmpty()) {
      return listing.editing(Edit.insertAfter(lists.get(lists.size() - 1).head(), " " + zone));
    }
    if (zone.isReverse()) {
      return listing.editing(CorefileEdits.addOption(plugin, "fallthrough in-addr.arpa ip6.arpa"));
    }
    return Fix.of("add fallthrough as the last line in the block of " + plugin.name())
        .editing(CorefileEdits.addOption(plugin, "fallthrough"));
  }
}
