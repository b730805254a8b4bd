package dev.whydns.rules.packet;

import static dev.whydns.text.Printable.shellWord;

import com.google.common.collect.Lists;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.net.Cidr;
import dev.whydns.netfilter.Backend;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.TableKind;
import dev.whydns.nftables.NftTable;
import dev.whydns.rules.edits.FirewallEdits;
import dev.whydns.snapshot.Place;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.FirewallStop;
import dev.whydns.view.kernel.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cites and mends a firewall in the terms of the tool that wrote its rules. */
final class FirewallFixes {
  private static final Pattern ZONE_CHAIN =
      Pattern.compile("(?:filter_)?(?:IN|FWDI?)_(?!policy_)(.+?)(?:_(?:pre|log|deny|allow|post))?");
  private static final Pattern POLICY_CHAIN =
      Pattern.compile("(?:filter_)?(?:IN|FWD|OUT)_policy_(.+?)(?:_(?:pre|log|deny|allow|post))?");
  private static final String FIREWALLD = "firewall-cmd --permanent ";

  private final Datapath datapath;
  private final Loss loss;
  private final FirewallStop stop;
  private final Place node;

  FirewallFixes(Datapath datapath, Loss loss) {
    this.datapath = datapath;
    this.loss = loss;
    this.stop = loss.way().stop().orElseThrow();
    this.node = loss.kernel().place();
  }

  /** Someone may have meant the drop, so each fix is one that a person decides on. */
  Diagnosis.Draft open(Diagnosis.Draft draft) {
    Opening opening = Opening.of(loss);
    if (opening.reply()) {
      return draft.fix(inserting("accept replies", opening.iptablesRules(), opening.nftRules()));
    }
    if (isOfUfw()) {
      return draft
          .citing(datapath.ufwSettings(node, opening.port()))
          .fix(byUfw(opening).loweringSecurity());
    }
    Optional<String> policy =
        named(POLICY_CHAIN, List.of(stop.chains().get(stop.chains().size() - 1)));
    if (policy.isPresent()) {
      Fix fix = allowingIn("policy", policy.get(), opening);
      return draft.citing(datapath.firewalldSettings(node, policy.get(), "target")).fix(fix);
    }
    Optional<String> zone = named(ZONE_CHAIN, stop.chains());
    if (zone.isPresent()) {
      boolean forwarded = stop.hook() == Hook.FORWARD;
      return draft
          .citing(datapath.firewalldSettings(node, zone.get(), forwarded ? "target" : "services"))
          .fix(
              forwarded ? newPolicy(zone.get(), opening) : allowingIn("zone", zone.get(), opening));
    }
    return draft.fix(
        inserting("accept the query first", opening.iptablesRules(), opening.nftRules()));
  }

  Fix acceptNeighbourDiscovery() {
    List<String> iptables = new ArrayList<>();
    List<String> nft = new ArrayList<>();
    for (boolean solicitation : List.of(true, false)) {
      iptables.add(
          "-p ipv6-icmp --icmpv6-type neighbour-"
              + (solicitation ? "solicitation" : "advertisement")
              + " -j ACCEPT");
      nft.add("icmpv6 type nd-neighbor-" + (solicitation ? "solicit" : "advert") + " accept");
    }
    return inserting("accept neighbour discovery", iptables, nft);
  }

  /** ufw's own commands add rules after those of before.rules, and so cannot undo one of them. */
  private boolean isOfUfw() {
    String last = stop.chains().get(stop.chains().size() - 1);
    return stop.isPolicy()
        ? stop.chains().stream().anyMatch(chain -> chain.startsWith("ufw"))
        : last.matches("ufw6?-(?:user|reject|skip-to-policy)-.*");
  }

  private Fix byUfw(Opening opening) {
    boolean afterDenial = stop.chains().get(stop.chains().size() - 1).contains("-user-");
    String route = stop.hook() == Hook.FORWARD ? "route " : "";
    String direction =
        stop.hook() == Hook.OUTPUT
            ? "out "
            : loss.way().arrivalLink().map(link -> "in on " + shellWord(link) + " ").orElse("");
    return Fix.of(
        "allow it in ufw: ufw "
            + route
            + (afterDenial ? "prepend " : "")
            + "allow "
            + direction
            + opening.ufwRule());
  }

  private static Optional<String> named(Pattern pattern, List<String> chains) {
    return chains.stream()
        .map(pattern::matcher)
        .filter(Matcher::matches)
        .map(chain -> chain.group(1))
        .findFirst();
  }

  private static Fix allowingIn(String kind, String name, Opening opening) {
    List<String> rules = richRules("--" + kind + "=" + shellWord(name), opening);
    return Fix.of("allow it in firewalld's " + kind + " " + name + ": " + nowAndForGood(rules))
        .loweringSecurity();
  }

  /** A reload would lose what an engine has added at run time, such as its bridge's zone. */
  private static String nowAndForGood(List<String> options) {
    return each("firewall-cmd ", options) + "; " + each(FIREWALLD, options);
  }

  /** A zone's own rules apply only to what comes to the machine. */
  private static Fix newPolicy(String zone, Opening opening) {
    List<String> commands =
        Lists.newArrayList(
            "--new-policy=dns-out",
            "--policy=dns-out --add-ingress-zone=" + shellWord(zone),
            "--policy=dns-out --add-egress-zone=ANY");
    commands.addAll(richRules("--policy=dns-out", opening));
    return Fix.of(
            "forward it from firewalld's zone "
                + zone
                + ": "
                + each(FIREWALLD, commands)
                + "; firewall-cmd --reload")
        .loweringSecurity();
  }

  private static List<String> richRules(String where, Opening opening) {
    return opening.firewalldRichRules().stream()
        .map(rule -> where + " --add-rich-rule=" + shellWord(rule))
        .toList();
  }

  private Fix inserting(String title, List<String> iptablesRules, List<String> nftRules) {
    if (stop.nftTable().isPresent()) {
      NftTable table = stop.nftTable().get();
      String insert =
          "nft insert rule %s %s %s "
              .formatted(table.family(), shellWord(table.name()), shellWord(stop.baseChain()));
      return Fix.of(title + ": " + each(insert, nftRules))
          .loweringSecurity()
          .editing(FirewallEdits.addFirst(node, table, stop.baseChain(), nftRules));
    }
    String table = stop.table() == TableKind.FILTER ? "" : " -t " + stop.table();
    return Fix.of(
            title
                + ": "
                + each(
                    iptables(loss.family()) + backend() + table + " -I " + stop.hook() + " ",
                    iptablesRules))
        .loweringSecurity()
        .editing(FirewallEdits.addFirst(node, stop.line(), stop.hook(), iptablesRules));
  }

  /** A rule in one backend does not undo a drop in the other, and plain iptables may be either. */
  private String backend() {
    boolean legacy =
        loss.kernel().iptables().stream()
            .filter(rules -> rules.source().equals(stop.line().source()))
            .anyMatch(rules -> rules.backend().equals(Optional.of(Backend.LEGACY)));
    boolean both =
        loss.kernel().iptables().stream()
            .anyMatch(rules -> rules.backend().equals(Optional.of(Backend.NFT)));
    return legacy && both ? "-legacy" : "";
  }

  /** Returns a rule that masquerades a range, for the tool that the node is seen to use. */
  static Fix masquerade(Kernel kernel, Cidr range) {
    IpFamily family = IpFamily.of(range.network());
    List<NftTable> tables =
        kernel.nftables().stream().flatMap(rules -> rules.tables().stream()).toList();
    if (tables.stream().anyMatch(table -> table.name().equals("firewalld"))) {
      String rule =
          "rule family=%s source address=%s masquerade"
              .formatted(family.name().toLowerCase(Locale.ROOT), range);
      return Fix.of(
          "masquerade it in firewalld's default zone: "
              + nowAndForGood(List.of("--add-rich-rule=" + shellWord(rule))));
    }
    String command =
        "%s -t nat -A POSTROUTING -s %s ! -d %s -j MASQUERADE"
            .formatted(iptables(family), range, range);
    if (tables.stream().anyMatch(table -> table.iptablesKind().isEmpty())
        || kernel.iptables().isEmpty()) {
      String nft =
          "nft 'add table %1$s guests; add chain %1$s guests post { type nat hook postrouting"
              + " priority srcnat; }; add rule %1$s guests post %1$s saddr %2$s %1$s daddr != %2$s"
              + " masquerade'";
      command = nft.formatted(family == IpFamily.IPV4 ? "ip" : "ip6", range);
    }
    return Fix.of("add the rule by hand: " + command)
        .costing("it is lost at the next reload of the firewall");
  }

  private static String each(String command, List<String> endings) {
    return command + String.join("; " + command, endings);
  }

  private static String iptables(IpFamily family) {
    return family == IpFamily.IPV4 ? "iptables" : "ip6tables";
  }
}
