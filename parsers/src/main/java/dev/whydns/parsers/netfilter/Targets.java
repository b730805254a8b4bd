package dev.whydns.parsers.netfilter;

import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Match.MarkHolder;
import dev.whydns.netfilter.Match.Side;
import dev.whydns.netfilter.PortRange;
import dev.whydns.netfilter.Target;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Gives a type to what follows {@code -j}. */
final class Targets {
  private static final Set<String> PASSIVE =
      Set.of(
          "LOG",
          "NFLOG",
          "ULOG",
          "TRACE",
          "AUDIT",
          "CHECKSUM",
          "CLASSIFY",
          "CONNSECMARK",
          "SECMARK",
          "DSCP",
          "TOS",
          "ECN",
          "TCPMSS",
          "TCPOPTSTRIP",
          "TTL",
          "HL",
          "IDLETIMER",
          "LED",
          "RATEEST",
          "TEE",
          "SET");

  /** The other targets of iptables, xtables-addons and common router builds. */
  private static final Set<String> UNTYPED =
      Set.of(
          "QUEUE",
          "NFQUEUE",
          "TPROXY",
          "SYNPROXY",
          "NETMAP",
          "HMARK",
          "CLUSTERIP",
          "SNPT",
          "DNPT",
          "SAME",
          "MIRROR",
          "TARPIT",
          "CHAOS",
          "DELUDE",
          "ECHO",
          "LOGMARK",
          "SYSRQ",
          "DNETMAP",
          "FLOWOFFLOAD",
          "FULLCONENAT");

  private static final List<String> REJECTIONS =
      List.of(
          "icmp-net-unreachable",
          "net-unreach",
          "icmp-host-unreachable",
          "host-unreach",
          "icmp-proto-unreachable",
          "proto-unreach",
          "icmp-port-unreachable",
          "port-unreach",
          "icmp-net-prohibited",
          "net-prohib",
          "icmp-host-prohibited",
          "host-prohib",
          "tcp-reset",
          "tcp-rst",
          "icmp-admin-prohibited",
          "admin-prohib",
          "icmp6-no-route",
          "no-route",
          "icmp6-adm-prohibited",
          "adm-prohibited",
          "icmp6-addr-unreachable",
          "addr-unreach",
          "icmp6-port-unreachable",
          "icmp6-policy-fail",
          "policy-fail",
          "icmp6-reject-route",
          "reject-route");

  private Targets() {}

  static boolean isExtension(String name) {
    return OptionTable.ofTarget(name).isPresent()
        || PASSIVE.contains(name)
        || UNTYPED.contains(name);
  }

  static Target of(Extension target, Word word) {
    String name = target.name();
    if (PASSIVE.contains(name)) {
      return new Target.Passive(name);
    }
    if (Values.isPlaceholder(word)
        || target.options().stream().anyMatch(RuleOption::hasPlaceholder)) {
      return new Target.Unknown(name);
    }
    boolean random = target.has("random") || target.has("random-fully");
    return switch (name) {
      case "ACCEPT", "DROP", "RETURN" -> Target.Standard.valueOf(name);
      case "REJECT" -> new Target.Reject(target.value("reject-with").map(Targets::rejection));
      case "DNAT" -> translate(Side.DESTINATION, target.required("to-destination").value(), random);
      case "SNAT" -> translate(Side.SOURCE, target.required("to-source").value(), random);
      case "MASQUERADE", "REDIRECT" -> toOwnAddress(target, random);
      case "MARK" -> mark(MarkHolder.PACKET, target.first());
      case "CONNMARK" -> connectionMark(target);
      case "NOTRACK" -> new Target.NoTrack();
      case "CT" -> tracking(target);
      default ->
          UNTYPED.contains(name) || !target.options().isEmpty()
              ? new Target.Unknown(name)
              : new Target.Jump(name);
    };
  }

  private static String rejection(Word word) {
    return REJECTIONS.stream()
        .filter(known -> known.startsWith(word.text().toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(
            () ->
                RejectedLine.of(
                    word, "a kind of rejection" + Prose.suggestion(word.text(), REJECTIONS)));
  }

  private static Target toOwnAddress(Extension target, boolean random) {
    Optional<PortRange> ports = target.value("to-ports").flatMap(word -> Values.ports(word, '-'));
    if (ports.isEmpty() && target.has("to-ports")) {
      return new Target.Unknown(target.name());
    }
    return target.name().equals("REDIRECT")
        ? new Target.Redirect(ports)
        : new Target.Masquerade(ports, random);
  }

  private static Target translate(Side side, Word word, boolean random) {
    String text = word.text();
    int colon = text.lastIndexOf(':');
    boolean hasPorts = colon >= 0 && (text.indexOf(':') == colon || text.charAt(colon - 1) == ']');
    Optional<PortRange> ports = Optional.empty();
    if (hasPorts) {
      // A slash shifts each port by an offset, which has no type.
      ports = text.contains("/") ? ports : Values.ports(word.part(colon + 1, text.length()), '-');
      if (ports.isEmpty()) {
        return new Target.Unknown(side == Side.SOURCE ? "SNAT" : "DNAT");
      }
    }
    Word host = word.part(0, hasPorts ? colon : text.length());
    Optional<Match.AddressRange> range =
        Optional.of(host.text().replace("[", "").replace("]", ""))
            .filter(bare -> !bare.isEmpty())
            .map(bare -> Values.range(side, new Word(bare, host.span())));
    return new Target.Translate(
        side,
        range.map(Match.AddressRange::first),
        range.map(Match.AddressRange::last),
        ports,
        random);
  }

  private static Target mark(MarkHolder holder, RuleOption option) {
    Values.Masked mark = Values.mark(option.value());
    return switch (option.name()) {
      case "set-xmark" -> new Target.SetMark(holder, mark.value(), mark.mask());
      case "set-mark" -> new Target.SetMark(holder, mark.value(), mark.mask() | mark.value());
      case "and-mark" -> new Target.SetMark(holder, 0, ~mark.value());
      case "or-mark" -> new Target.SetMark(holder, mark.value(), mark.value());
      case "xor-mark" -> new Target.SetMark(holder, mark.value(), 0);
      default -> new Target.Unknown("CONNMARK");
    };
  }

  private static Target connectionMark(Extension target) {
    if (target.has("left-shift-mark") || target.has("right-shift-mark")) {
      return new Target.Unknown(target.name());
    }
    if (!target.has("save-mark") && !target.has("restore-mark")) {
      return mark(MarkHolder.CONNECTION, target.first());
    }
    int both = target.value("mask").map(Values::bits).orElse(-1);
    return new Target.CopyMark(
        target.has("save-mark") ? MarkHolder.CONNECTION : MarkHolder.PACKET,
        target.value("nfmask").map(Values::bits).orElse(both),
        target.value("ctmask").map(Values::bits).orElse(both));
  }

  private static Target tracking(Extension target) {
    if (target.has("notrack")) {
      return new Target.NoTrack();
    }
    Optional<Word> zone = target.value("zone");
    if (target.has("zone-orig")
        || target.has("zone-reply")
        || zone.filter(word -> word.is("mark")).isPresent()) {
      return new Target.Unknown(target.name());
    }
    return new Target.Track(zone.map(word -> Values.number(word, 0xffff)).orElse(0));
  }
}
