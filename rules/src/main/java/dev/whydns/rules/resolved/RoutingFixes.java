package dev.whydns.rules.resolved;

import dev.whydns.diagnosis.Fix;
import dev.whydns.net.DomainName;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.rules.edits.ResolvedEdits;
import dev.whydns.view.NameKinds;
import dev.whydns.view.resolved.DnsScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ways to bring a misrouted name to a server that answers it. */
final class RoutingFixes {
  private RoutingFixes() {}

  /** Returns the fixes, best first. {@code scopes} names those to which the name goes now. */
  static List<Fix> of(Misrouting one, String scopes) {
    Optional<DnsScope> better = one.betterScopes().stream().findFirst();
    if (better.filter(one.route().scopes()::contains).isPresent()) {
      String title =
          "list only servers that hold the same names for %s: resolved sticks to one, and believes"
              + " its denials";
      return List.of(Fix.of(title.formatted(scopes)));
    }
    List<Fix> fixes = new ArrayList<>();
    boolean serversFail = serversFail(one);
    if (!serversFail) {
      fixes.add(routing(one, better));
    }
    if (better.isPresent() && !one.route().domains().isEmpty()) {
      RoutingDomain drawing = one.route().domains().get(0);
      fixes.add(
          Fix.of("take " + drawing + " off " + scopes + ", or take down a link that is left over")
              .costing("the other links' servers see these names"));
    }
    if (one.isLeftToNarrowServers()) {
      fixes.add(Fix.of("give a link a server for all other names"));
    } else if (serversFail) {
      fixes.add(Fix.of("set a server that answers for " + scopes));
    }
    return fixes;
  }

  /** Tells whether the servers fail ordinary names, so that a route for one domain is no cure. */
  private static boolean serversFail(Misrouting one) {
    DomainName name = one.route().name();
    boolean publicName =
        NameKinds.looksComplete(name) && !NameKinds.looksPrivate(name) && !one.hasPrivateHolder();
    return one.isUnanswered()
        || one.isLeftToNarrowServers()
        || (publicName && !one.route().domains().isEmpty());
  }

  private static Fix routing(Misrouting one, Optional<DnsScope> better) {
    DomainName name = one.route().name();
    DomainName domain = name.labelCount() > 1 ? name.parent() : name;
    String title = "route the domain to its server: add ~" + domain + " to the domains of ";
    if (better.isEmpty()) {
      String server = one.holder().map(Object::toString).orElse("that server");
      return Fix.of(title + "a link that has " + server + " as its DNS server");
    }
    return Fix.of(title + better.get().name())
        .editing(ResolvedEdits.route(one.use().resolved(), better.get(), domain));
  }
}
