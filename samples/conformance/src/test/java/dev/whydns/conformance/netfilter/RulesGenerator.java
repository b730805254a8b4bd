package dev.whydns.conformance.netfilter;

import dev.whydns.conformance.Dice;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.TableKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes a ruleset that the kernel accepts, and queries to send through it. */
final class RulesGenerator {
  private static final int DEEPEST = 3;
  static final List<String> SERVERS =
      List.of("10.244.0.2", "10.244.0.2", "10.244.1.2", "198.51.100.53", "10.244.0.1", "192.0.2.2");

  /** A user's chain, and the hooks from which it may be reached. */
  private record Callee(String name, List<Hook> hooks) {}

  private final Dice dice;
  private final Node node;
  private final MatchGenerator matches;
  private final List<Callee> finished = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private int chains;

  RulesGenerator(Dice dice) {
    this.dice = dice;
    node =
        new Node(
            dice.oneIn(3) ? IpFamily.IPV6 : IpFamily.IPV4,
            !dice.oneIn(12),
            !dice.oneIn(4),
            dice.oneIn(2));
    matches = new MatchGenerator(dice, node);
  }

  Node node() {
    return node;
  }

  Query query() {
    String host =
        dice.oneOf(
            "pod", "pod", "pod", "dns-pod", "routed-pod", "neighbour", Query.NODE, Query.NODE);
    String to =
        dice.oneIn(2)
            ? "10.96.0.10"
            : host.equals(Query.NODE) && dice.oneIn(4) ? "127.0.0.53" : dice.oneOf(SERVERS);
    return to.equals(Query.SENDERS.get(host))
        ? query()
        : new Query(
            dice.oneIn(3),
            host,
            dice.oneIn(2) ? 0 : 1337,
            32768 + dice.below(28000),
            node.address(to));
  }

  String rules() {
    return rules(List.of(TableKind.values()));
  }

  /** Leaves some tables empty, so that more packets get as far as the rules of other tools. */
  String someTables() {
    return rules(Stream.of(TableKind.values()).filter(table -> dice.oneIn(2)).toList());
  }

  private String rules(List<TableKind> tables) {
    text.setLength(0);
    for (TableKind table : tables) {
      finished.clear();
      text.append("*" + table + "\n");
      for (Hook hook : hooks(table)) {
        if (table != TableKind.NAT && dice.oneIn(table == TableKind.FILTER ? 8 : 60)) {
          text.append("-P " + hook + " DROP\n");
        }
        if (table == TableKind.NAT
            && (hook == Hook.PREROUTING || hook == Hook.OUTPUT)
            && dice.oneIn(2)) {
          service(hook);
        }
        fill(table, hook.name(), List.of(hook), 0);
      }
      text.append("COMMIT\n");
    }
    return text.toString();
  }

  /**
   * Picks an endpoint by chance, as kube-proxy does. Each has its own port, which shows the way
   * taken.
   */
  private void service(Hook hook) {
    for (String protocol : List.of("udp", "tcp")) {
      List<String> chances =
          List.of("random --probability 0.33333333349", "nth --every 2 --packet 0");
      for (int at = 0; at < 3; at++) {
        text.append(
            "-A %s -d %s -p %s --dport 53%s -j DNAT --to-destination %s\n"
                .formatted(
                    hook,
                    node.address("10.96.0.10"),
                    protocol,
                    at < 2 ? " -m statistic --mode " + chances.get(at) : "",
                    new Endpoint(node.address(dice.oneOf(SERVERS)), 851 + at)));
      }
    }
  }

  private void fill(TableKind table, String chain, List<Hook> hooks, int depth) {
    for (int count = dice.below(table == TableKind.SECURITY ? 2 : 5); count > 0; count--) {
      String protocol = dice.oneOf("", "", "udp", "udp", "tcp");
      String target =
          depth < DEEPEST && dice.oneIn(4)
              ? dice.oneOf("-j ", "-j ", "-g ") + callee(table, hooks, depth)
              : target(table, hooks, protocol);
      String conditions = matches.conditions(table, hooks, protocol);
      // Unless most drops are narrow, few packets come as far as the reply.
      while (target.matches("-j (DROP|REJECT|NOTRACK|CT).*") && conditions.length() < 20) {
        conditions = matches.conditions(table, hooks, protocol);
      }
      text.append("-A " + chain + conditions + " " + target + "\n");
    }
  }

  private String callee(TableKind table, List<Hook> hooks, int depth) {
    List<Callee> shared =
        finished.stream().filter(callee -> callee.hooks().containsAll(hooks)).toList();
    if (!shared.isEmpty() && dice.oneIn(2)) {
      return dice.oneOf(shared).name();
    }
    Callee callee = new Callee("chain-" + chains++, dice.oneIn(3) ? hooks(table) : hooks);
    text.append("-N " + callee.name() + "\n");
    fill(table, callee.name(), callee.hooks(), depth + 1);
    finished.add(callee);
    return callee.name();
  }

  private String target(TableKind table, List<Hook> hooks, String protocol) {
    List<String> targets =
        new ArrayList<>(
            List.of(
                "",
                "-j ACCEPT",
                "-j RETURN",
                dice.oneOf("-j LOG --log-prefix \"[UFW BLOCK] \"", "-j NFLOG"),
                "-j MARK --set-xmark " + matches.mark(),
                "-j MARK "
                    + dice.oneOf(
                        "--set-mark " + matches.mark(),
                        "--or-mark 0x4000",
                        "--xor-mark 0x3",
                        "--and-mark 0x1")));
    // After CT it would mark the rule's template, which outlives the packet.
    if (table != TableKind.RAW) {
      targets.add(
          "-j CONNMARK "
              + dice.oneOf(
                  "--set-mark " + matches.mark(),
                  "--save-mark",
                  "--restore-mark",
                  "--save-mark --nfmask 0x3 --ctmask 0x1",
                  "--restore-mark --mask 0x4001"));
    }
    switch (table) {
      case RAW ->
          targets.addAll(
              List.of(
                  dice.oneOf("-j NOTRACK", "-j CT --notrack"),
                  dice.maybe(3, "-j CT --zone 1"),
                  dice.maybe(4, "-j DROP")));
      case FILTER ->
          targets.addAll(
              List.of(
                  "-j ACCEPT",
                  dice.oneOf(
                      "-j DROP",
                      "-j DROP",
                      "-j REJECT",
                      protocol.equals("tcp") ? "-j REJECT --reject-with tcp-reset" : "-j REJECT")));
      case NAT -> {
        for (int count = 0; count < 6; count++) {
          translation(hooks, !protocol.isEmpty() && dice.oneIn(2)).ifPresent(targets::add);
        }
      }
      default -> targets.add(dice.maybe(4, "-j DROP"));
    }
    return dice.oneOf(targets);
  }

  private Optional<String> translation(List<Hook> hooks, boolean withPort) {
    if (List.of(Hook.PREROUTING, Hook.OUTPUT).containsAll(hooks)) {
      IpAddress server = node.address(dice.oneIn(8) ? "127.0.0.53" : dice.oneOf(SERVERS));
      return Optional.of(
          dice.oneIn(4)
              ? "-j REDIRECT" + (withPort ? " --to-ports 851" : "")
              : "-j DNAT --to-destination " + (withPort ? new Endpoint(server, 852) : server));
    }
    if (hooks.equals(List.of(Hook.POSTROUTING)) && !dice.oneIn(3)) {
      return Optional.of(
          "-j MASQUERADE"
              + (withPort ? " --to-ports 20000-29999" : dice.maybe(3, " --random-fully")));
    }
    IpAddress source = node.address(dice.oneOf("192.0.2.2", "10.244.0.1", "203.0.113.9"));
    return Optional.of("-j SNAT --to-source " + (withPort ? new Endpoint(source, 20000) : source))
        .filter(snat -> List.of(Hook.INPUT, Hook.POSTROUTING).containsAll(hooks));
  }

  private static List<Hook> hooks(TableKind table) {
    return Stream.of(Hook.values()).filter(table::has).toList();
  }
}
