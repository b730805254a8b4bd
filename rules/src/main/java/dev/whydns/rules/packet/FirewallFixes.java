package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.net.Cidr;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.TableKind;
import dev.whydns.rules.edits.FirewallEdits;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.FirewallStop;
import dev.whydns.view.kernel.Transit;
import java.util.ArrayList;
import java.util.List;

/** The changes to a firewall that let a lost query pass. */
final class FirewallFixes {
  private FirewallFixes() {}

  static Fix masquerade(Loss loss, Cidr range) {
    String fix = "add the rule by hand: %s -t nat -A POSTROUTING -s %s ! -d %s -j MASQUERADE";
    return Fix.of(fix.formatted(program(loss), range, range))
        .costing("it is lost at the next reload of the firewall");
  }

  static Diagnosis.Draft open(Diagnosis.Draft draft, Loss loss) {
    FirewallStop stop = loss.way().stop().orElseThrow();
    if (stop.isReply()) {
      return draft.fix(
          accepting("accept replies", List.of("-m conntrack --ctstate ESTABLISHED,RELATED"), loss));
    }
    Transit transit = loss.transit();
    String from =
        transit.sender().isGuest()
            ? loss.sources().map(range -> "-s " + range + " ").orElse("")
            : "";
    List<String> queries = new ArrayList<>();
    if (!transit.isTcp()) {
      queries.add(from + "-p udp --dport " + loss.way().serverPort());
    }
    if (transit.isTcp() || transit.overOtherProtocol().surely(Ending.DROPPED).isPresent()) {
      queries.add(from + "-p tcp --dport " + loss.way().serverPort());
    }
    draft.fix(accepting("accept the query first", queries, loss));
    if (stop.isPolicy() && stop.hook() == Hook.FORWARD) {
      draft.fix(
          Fix.of("set the FORWARD policy to ACCEPT, in the tool that manages the firewall")
              .costing("the node then forwards whatever no rule stops")
              .loweringSecurity());
    }
    return draft;
  }

  private static Fix accepting(String title, List<String> matches, Loss loss) {
    FirewallStop stop = loss.way().stop().orElseThrow();
    List<String> rules = matches.stream().map(each -> each + " -j ACCEPT").toList();
    String insert =
        program(loss)
            + (stop.table() == TableKind.FILTER ? "" : " -t " + stop.table())
            + " -I "
            + stop.hook()
            + " ";
    return Fix.of(title + ": " + insert + String.join("; " + insert, rules))
        .loweringSecurity()
        .editing(FirewallEdits.addFirst(loss.kernel().place(), stop.line(), stop.hook(), rules));
  }

  private static String program(Loss loss) {
    return loss.family() == IpFamily.IPV4 ? "iptables" : "ip6tables";
  }
}
