package dev.whydns.parsers.netfilter;

import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.PortRange;
import dev.whydns.netfilter.TableKind;
import dev.whydns.netfilter.Target;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** Where iptables and the kernel allow a match or a target. */
final class Placement {
  private Placement() {}

  static void check(RuleLine rule, TableKind table, Optional<Hook> hook) {
    boolean hasProtocol = false;
    for (Located<Match> located : rule.matches()) {
      Match match = located.value() instanceof Match.Not not ? not.match() : located.value();
      hasProtocol |= match instanceof Match.Protocol || match instanceof Match.Unknown;
      if (match instanceof Match.Interface link) {
        boolean in = link.direction() == Match.Direction.IN;
        forbid(
            hook,
            located.span(),
            in ? "-i" : "-o",
            in ? Hook.OUTPUT : Hook.INPUT,
            in ? Hook.POSTROUTING : Hook.PREROUTING);
      } else if (match instanceof Match.User || match instanceof Match.Group) {
        forbid(hook, located.span(), "the owner match", Hook.PREROUTING, Hook.INPUT, Hook.FORWARD);
      }
    }
    if (rule.target().isEmpty()) {
      return;
    }
    Target target = rule.target().get().value();
    Span span = rule.target().get().span();
    Optional<PortRange> ports = Optional.empty();
    if (target instanceof Target.Translate translate) {
      translation(translate.side(), table, hook, span);
      ports = translate.ports();
    } else if (target instanceof Target.Redirect redirect) {
      translation(Match.Side.DESTINATION, table, hook, span);
      ports = redirect.ports();
    } else if (target instanceof Target.Masquerade masquerade) {
      translation(Match.Side.SOURCE, table, hook, span);
      forbid(hook, span, "MASQUERADE", Hook.INPUT);
      ports = masquerade.ports();
    } else if (target instanceof Target.Reject) {
      require(TableKind.FILTER, table, span);
    } else if (target instanceof Target.NoTrack || target instanceof Target.Track) {
      require(TableKind.RAW, table, span);
    } else if (target == Target.Standard.DROP && table == TableKind.NAT) {
      throw new RejectedLine(span, "the nat table does not allow DROP");
    }
    if (ports.isPresent() && !hasProtocol) {
      throw new RejectedLine(span, "a port in the target needs -p tcp or -p udp");
    }
  }

  private static void translation(
      Match.Side side, TableKind table, Optional<Hook> hook, Span span) {
    require(TableKind.NAT, table, span);
    if (side == Match.Side.SOURCE) {
      forbid(hook, span, "a change of source", Hook.PREROUTING, Hook.OUTPUT);
    } else {
      forbid(hook, span, "a change of destination", Hook.INPUT, Hook.POSTROUTING);
    }
  }

  private static void require(TableKind needed, TableKind table, Span span) {
    if (table != needed) {
      throw new RejectedLine(
          span, "this target works only in the " + needed + " table, not in " + table);
    }
  }

  private static void forbid(Optional<Hook> hook, Span span, String what, Hook... forbidden) {
    if (hook.isPresent() && List.of(forbidden).contains(hook.get())) {
      throw new RejectedLine(span, what + " is not allowed in " + hook.get());
    }
  }
}
