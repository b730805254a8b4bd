package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.ResolvEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Located;
import dev.whydns.trace.Client;
import java.util.List;

/** Servers that hold different names are listed as equals. */
public final class MixedNameservers extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_RESOLV_CONF.ruleAtEachOrigin(
          "resolv-mixed-nameservers", here -> SplitViews.at(here).map(MixedNameservers::new));

  private final DomainName name;
  private final IpAddress holder;
  private final IpAddress lacker;

  private MixedNameservers(SplitView split) {
    super(describe(split).fix(dropLackers(split)).fix(split.routeByDomain()));
    name = split.name();
    holder = split.holder().value();
    lacker = split.lacker().value();
  }

  /** Returns a name or domain on which the servers differ. */
  public DomainName name() {
    return name;
  }

  /** Returns the server that holds the name. */
  public IpAddress holder() {
    return holder;
  }

  /** Returns the server that denies the name, or gives its public address. */
  public IpAddress lacker() {
    return lacker;
  }

  private static Draft describe(SplitView split) {
    String message =
        split.contrast() + ", yet resolv.conf lists them as equals, so " + effect(split);
    // With rotate, the diagnosis of that option accounts for the failures.
    return split
        .support(Diagnosis.warning(message))
        .explaining(split.rotation().isPresent() ? List.of() : split.failures());
  }

  private static String effect(SplitView split) {
    if (split.rotation().isPresent()) {
      return "it depends on whose turn it is";
    }
    if (split.here().libc().equals(Client.MUSL)) {
      return "musl, which asks all at once, takes whichever reply is faster";
    }
    return split.lackerComesFirst()
        ? "the first reply is final and " + split.holder() + " is not asked"
        : "the name is lost whenever " + split.holder() + " is slow to reply";
  }

  private static Fix dropLackers(SplitView split) {
    return Fix.of("list only servers that hold the same names as " + split.holder())
        .costing("they must resolve outside names too")
        .editing(ResolvEdits.deleteServers(split.lackers().map(Located::span)));
  }
}
