package dev.whydns.conformance.netfilter;

import dev.whydns.conformance.Dice;
import dev.whydns.netfilter.Hook;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.IpSet;
import dev.whydns.netfilter.TableKind;
import dev.whydns.parsers.netfilter.IpSetParser;
import dev.whydns.source.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Writes conditions that the lab's packets have a fair chance to meet. */
record MatchGenerator(Dice dice, Node node) {
  private static final List<String> ADDRESSES =
      List.of(
          "10.244.0.1",
          "10.244.0.2",
          "10.244.0.5",
          "10.244.1.2",
          "192.0.2.2",
          "192.0.2.3",
          "198.51.100.53",
          "10.96.0.10");

  /** Makes the sets that the rules name, and returns them as the kernel lists them. */
  static List<IpSet> loadSets() {
    Lab.run(sets(), "ipset", "restore");
    return IpSetParser.parse(Source.of("ipset save", Lab.run("", "ipset", "save"))).value();
  }

  private static String sets() {
    StringBuilder text = new StringBuilder();
    for (IpFamily family : IpFamily.values()) {
      Node node = Node.healthy(family);
      text.append(
          """
          create pods-FAMILY hash:net family INET
          add pods-FAMILY %s
          add pods-FAMILY %s nomatch
          create servers-FAMILY hash:ip,port family INET
          add servers-FAMILY %3$s,udp:53
          add servers-FAMILY %4$s,tcp:53
          add servers-FAMILY %4$s,udp:53
          create hosts-FAMILY hash:ip family INET
          add hosts-FAMILY %3$s
          add hosts-FAMILY %5$s
          create both-FAMILY list:set
          add both-FAMILY pods-FAMILY
          add both-FAMILY hosts-FAMILY
          """
              .formatted(
                  node.range("10.244.0.0", 16),
                  node.range("10.244.1.0", 24),
                  node.address("10.96.0.10"),
                  node.address("10.244.0.2"),
                  node.address("192.0.2.2"))
              .replace("FAMILY", family.toString())
              .replace("INET", family == IpFamily.IPV4 ? "inet" : "inet6"));
    }
    return text.toString();
  }

  /** Returns conditions that are allowed at all of some hooks. The protocol may be empty. */
  String conditions(TableKind table, List<Hook> hooks, String protocol) {
    String state =
        not()
            + "--ctstate "
            + dice.oneOf("NEW", "RELATED,ESTABLISHED", "INVALID", "DNAT", "SNAT", "UNTRACKED,DNAT");
    List<String> kinds =
        new ArrayList<>(
            List.of(
                not() + "-s " + network(),
                not() + "-d " + network(),
                "-m mark " + not() + "--mark " + mark(),
                "-m connmark " + not() + "--mark " + mark(),
                "-m state "
                    + not()
                    + "--state "
                    + dice.oneOf(
                        "NEW", "ESTABLISHED,RELATED", "INVALID", "UNTRACKED", "NEW,UNTRACKED"),
                "-m conntrack " + dice.oneOf(state, state, tuple(), state + " " + tuple()),
                "-m addrtype "
                    + not()
                    + dice.oneOf("--src-type ", "--dst-type ")
                    + dice.oneOf("LOCAL", "LOCAL", "UNICAST", "MULTICAST"),
                "-m iprange "
                    + not()
                    + dice.oneOf("--src-range ", "--dst-range ")
                    + node.address("10.244.0.2")
                    + "-"
                    + node.address(dice.oneOf("10.244.0.4", "192.0.2.2")),
                "-m set "
                    + not()
                    + "--match-set "
                    + dice.oneOf(
                            "pods-%s src",
                            "pods-%s dst",
                            "servers-%s dst,dst",
                            "servers-%s src,src",
                            "hosts-%s dst",
                            "both-%s src")
                        .formatted(node.family()),
                "-m pkttype " + not() + "--pkt-type " + dice.oneOf("unicast", "broadcast"),
                "-m comment --comment "
                    + dice.oneOf("\"kube-system/kube-dns:dns cluster IP\"", "\"cali:x -j DROP\"")));
    if (!protocol.isEmpty()) {

      kinds.add(
          "-m "
              + protocol
              + " "
              + not()
              + dice.oneOf("--dport ", "--sport ")
              + dice.oneOf("53", "53", "851:852", "1024:65535"));
      kinds.add(
          "-m multiport "
              + not()
              + dice.oneOf("--dports ", "--sports ", "--ports ")
              + dice.oneOf("53,851", "80,443", "1:60,853"));
    }
    if (hooks.equals(List.of(Hook.PREROUTING)) && table != TableKind.NAT) {
      kinds.add("-m rpfilter" + dice.maybe(2, " --validmark") + dice.maybe(2, " --invert"));
    }
    if (protocol.equals("tcp")) {
      kinds.add(
          "-m tcp "
              + not()
              + dice.oneOf("--syn", "--tcp-flags SYN,ACK SYN,ACK", "--tcp-flags ACK ACK"));
    }
    boolean incoming = Collections.disjoint(hooks, List.of(Hook.OUTPUT, Hook.POSTROUTING));
    if (incoming) {
      kinds.add(not() + "-i " + link());
      kinds.add("-m physdev " + not() + dice.oneOf("--physdev-is-in", "--physdev-is-bridged"));
    }
    if (Collections.disjoint(hooks, List.of(Hook.PREROUTING, Hook.INPUT))) {
      kinds.add(not() + "-o " + link());
    }
    if (List.of(Hook.OUTPUT, Hook.POSTROUTING).containsAll(hooks) && !protocol.isEmpty()) {
      // Who owns the server's socket is not known, so this is for queries only.
      // Of two --dport in one rule, iptables-nft-save prints one, so multiport stands in.
      kinds.add(
          "-m multiport --dports 53 -m owner "
              + not()
              + "--uid-owner "
              + dice.oneOf("0", "1337", "1000-2000"));
    }
    StringBuilder text =
        new StringBuilder(
            protocol.isEmpty()
                ? dice.maybe(10, " ! -p " + dice.oneOf("tcp", "udp"))
                : " -p " + protocol);
    for (int count = dice.below(3); count > 0; count--) {
      text.append(' ').append(kinds.remove(dice.below(kinds.size())));
    }
    return text.toString();
  }

  String mark() {
    return dice.oneOf("0x1/0x1", "0x2/0x3", "0x4000/0x4000", "0x0/0x4001", "0x1", "0");
  }

  private String tuple() {
    return dice.oneOf(
        not()
            + dice.oneOf("--ctorigsrc ", "--ctorigdst ", "--ctreplsrc ", "--ctrepldst ")
            + network(),
        not() + dice.oneOf("--ctorigdstport 53", "--ctreplsrcport 53"),
        "--ctdir " + dice.oneOf("ORIGINAL", "REPLY"));
  }

  private String network() {
    return dice.oneIn(12)
        ? (node.family() == IpFamily.IPV4 ? "127.0.0.0/8" : "::1")
        : node.range(dice.oneOf(ADDRESSES), dice.oneOf(List.of(8, 16, 24, 32, 32))).toString();
  }

  private String link() {
    return dice.oneOf("cni0", "eth0", "lo", "cali+", "c+");
  }

  private String not() {
    return dice.maybe(3, "! ");
  }
}
