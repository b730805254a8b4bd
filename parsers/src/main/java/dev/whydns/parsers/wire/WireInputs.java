package dev.whydns.parsers.wire;

import dev.whydns.cluster.LinkLocalDrops;
import dev.whydns.kernel.ChecksumOffload;
import dev.whydns.kernel.LargeReply;
import dev.whydns.kernel.Neighbour;
import dev.whydns.kernel.NetworkDevice;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.Arguments;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The output of ip link, ip neigh, ethtool, wg and tcpdump, and the size of dig's answers. */
public final class WireInputs implements InputFamily {
  private static final int PLAIN_UDP_BYTES = 512;
  private static final Pattern NEIGHBOUR =
      Pattern.compile(
          "(?m)^([\\da-f.:]++) (?:dev \\S++ )?+(?:lladdr \\S++ )?+(?:router )?+ *+"
              + "(?:(FAILED|INCOMPLETE)|REACHABLE|STALE|DELAY|PROBE|PERMANENT)\\b");
  private static final Pattern OFFLOAD =
      Pattern.compile("tx-checksum(?:ming|-ip-generic): (on|off)\\b");
  private static final Pattern TRUNCATED =
      Pattern.compile(";; flags:[a-z ]{0,12} tc\\b[a-z ]*+|;; Truncated, retrying in TCP mode");
  private static final Pattern DROPS = Pattern.compile("linklocal_allowance_exceeded: (\\d{1,18})");
  private static final Pattern REPLY_SIZE = Pattern.compile("MSG SIZE ++rcvd: (\\d++)");

  @Override
  public List<FileFormat> formats() {
    return List.of(WireGuardText.CONF);
  }

  @Override
  public boolean readCommand(Invocation invocation, SnapshotDraft snapshot) {
    return switch (invocation.program()) {
      case "ip", "ifconfig", "bridge" -> readLinks(invocation);
      case "ethtool" ->
          readDrops(invocation.output(), invocation.place()) || readOffload(invocation);
      case "wg" -> WireGuardText.readStatus(invocation.output(), invocation.place());
      case "tcpdump" -> Tcpdump.read(invocation);
      case "dig" -> readReplySize(invocation);
      default -> false;
    };
  }

  @Override
  public boolean readText(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    boolean devices = DeviceListing.read(text, place);
    boolean drops = readDrops(text, place);
    return Tcpdump.readText(text, place) || devices || drops;
  }

  @Override
  public void finish(SnapshotDraft snapshot) {
    GuestHosts.link(snapshot);
  }

  private static boolean readLinks(Invocation ip) {
    PlaceDraft place = ip.place();
    if (ip.args().stream().anyMatch(Set.of("set", "flush", "up", "down")::contains)
        && ip.output().text().isBlank()) {
      place.forget(NetworkDevice.class);
      place.forget(Neighbour.class);
      return false;
    }
    boolean read = DeviceListing.read(ip.output(), place);
    for (Matcher row = NEIGHBOUR.matcher(ip.output().text()); row.find(); read = true) {
      boolean found = row.group(2) == null;
      Span line = ip.output().span(row.start(), row.end());
      IpAddress.parse(row.group(1))
          .ifPresent(address -> place.observe(new Neighbour(address, found, line)));
    }
    return read;
  }

  private static boolean readDrops(Source text, PlaceDraft place) {
    boolean read = false;
    for (Matcher counter = DROPS.matcher(text.text()); counter.find(); read = true) {
      place.observe(
          new LinkLocalDrops(
              Long.parseLong(counter.group(1)), text.span(counter.start(), counter.end())));
    }
    return read;
  }

  private static boolean readOffload(Invocation ethtool) {
    Arguments arguments = ethtool.arguments();
    String device = arguments.operand(0);
    if (arguments.has("-K", "--offload", "--features")) {
      ethtool.place().forget(ChecksumOffload.class, offload -> offload.device().equals(device));
      ethtool.place().changed();
      return true;
    }
    // The specific feature is listed after the general one, and so replaces it.
    boolean read = false;
    for (Matcher feature = OFFLOAD.matcher(ethtool.output().text()); feature.find(); read = true) {
      Span line = ethtool.output().span(feature.start(), feature.end());
      ethtool.place().observe(new ChecksumOffload(device, feature.group(1).equals("on"), line));
    }
    return read;
  }

  private static boolean readReplySize(Invocation dig) {
    Optional<DomainName> name =
        dig.args().stream()
            .filter(word -> word.contains(".") && Character.isLetterOrDigit(word.charAt(0)))
            .findFirst()
            .map(DomainName::of);
    if (name.isEmpty()) {
      return false;
    }
    Source output = dig.output();
    Matcher size = REPLY_SIZE.matcher(output.text());
    Matcher cut = TRUNCATED.matcher(output.text());
    if (size.find() && Numbers.leading(size.group(1)) > PLAIN_UDP_BYTES) {
      Optional<Integer> bytes = Optional.of(Numbers.leading(size.group(1)));
      dig.place().observe(new LargeReply(name.get(), bytes, output.span(size.start(), size.end())));
    } else if (cut.find()) {
      Span flags = output.span(cut.start(), cut.end());
      dig.place().observe(new LargeReply(name.get(), Optional.empty(), flags));
    }
    return false;
  }
}
