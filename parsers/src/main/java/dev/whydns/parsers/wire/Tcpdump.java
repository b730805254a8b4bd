package dev.whydns.parsers.wire;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import dev.whydns.kernel.CapturedExchange;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the DNS packets over UDP that tcpdump prints, at any verbosity. */
final class Tcpdump {
  private static final Pattern PACKET =
      Pattern.compile(
          "(?<![\\w.:])(?<from>[\\da-f.:]{2,45})\\.(?<fromPort>\\d++|domain) > "
              + "(?<to>[\\da-f.:]{2,45})\\.(?<toPort>\\d++|domain): (?!Flags)");
  private static final Pattern STAMP =
      Pattern.compile(" *+[\\d:. -]{8,30} (?:([a-z][\\w.-]*+) ++(?:In|Out|P|B|M) )?");
  private static final Pattern LISTENING = Pattern.compile("listening on ([\\w.-]++),");
  private static final Pattern BAD_TUNNEL_CHECKSUM =
      Pattern.compile("\\[bad udp cksum[^\\]]{0,40}+](?= (?:VXLAN|OTV|Geneve))");
  private static final Set<String> DNS_PORTS = Set.of("53", "domain");

  private record Ends(IpAddress client, IpAddress server) {}

  private final ListMultimap<Ends, CapturedExchange.Frame> queries =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final ListMultimap<Ends, CapturedExchange.Frame> replies =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final Map<Ends, Span> badChecksums = new HashMap<>();

  private Tcpdump() {}

  static boolean read(Invocation tcpdump) {
    Optional<String> device = tcpdump.arguments("-i", "--interface").value("-i", "--interface");
    boolean oneWay =
        Pattern.compile("\\b(?:src|dst|inbound|outbound)\\b|-Q")
            .matcher(tcpdump.command().text())
            .find();
    return read(tcpdump.output(), device, tcpdump.isWhole() && !oneWay, tcpdump.place());
  }

  /** Lines without their command may be a selection, so they prove the absence of nothing. */
  static boolean readText(Source text, PlaceDraft place) {
    return (text.text().contains(".53: ") || text.text().contains(".domain: "))
        && read(text, Optional.empty(), false, place);
  }

  private static boolean read(
      Source text, Optional<String> asked, boolean showsReplies, PlaceDraft place) {
    Matcher banner = LISTENING.matcher(text.text());
    Optional<String> device = banner.find() ? Optional.of(banner.group(1)) : asked;
    Tcpdump capture = new Tcpdump();
    capture.readLines(text, device.filter(name -> !name.equals("any")));
    Set<Ends> all = Sets.union(capture.queries.keySet(), capture.replies.keySet());
    all.forEach(ends -> place.observe(capture.exchange(ends, showsReplies)));
    return !all.isEmpty();
  }

  /** With -v a packet takes several lines, of which only the first has the time and the device. */
  private void readLines(Source text, Optional<String> onlyDevice) {
    Optional<String> device = onlyDevice;
    Optional<Span> badChecksum = Optional.empty();
    for (Span line : text.lines()) {
      Matcher stamp = STAMP.matcher(line.text());
      if (stamp.lookingAt() && stamp.group().contains(":")) {
        device = Optional.ofNullable(stamp.group(1)).or(() -> onlyDevice);
        badChecksum = Optional.empty();
      }
      Matcher checksum = BAD_TUNNEL_CHECKSUM.matcher(line.text());
      if (checksum.find()) {
        badChecksum = Optional.of(line.part(checksum.start(), checksum.end()));
      }
      for (Matcher packet = PACKET.matcher(line.text()); packet.find(); ) {
        Span span = line.part(packet.start(), line.length()).trim();
        add(packet, new CapturedExchange.Frame(device, span), badChecksum);
      }
    }
  }

  private void add(Matcher packet, CapturedExchange.Frame frame, Optional<Span> badChecksum) {
    Optional<IpAddress> from = IpAddress.parse(packet.group("from"));
    Optional<IpAddress> to = IpAddress.parse(packet.group("to"));
    if (from.isEmpty() || to.isEmpty()) {
      return;
    }
    if (DNS_PORTS.contains(packet.group("toPort"))) {
      Ends ends = new Ends(from.get(), to.get());
      queries.put(ends, frame);
      badChecksum.ifPresent(header -> badChecksums.putIfAbsent(ends, header));
    } else if (DNS_PORTS.contains(packet.group("fromPort"))) {
      replies.put(new Ends(to.get(), from.get()), frame);
    }
  }

  private CapturedExchange exchange(Ends ends, boolean showsReplies) {
    List<CapturedExchange.Frame> sent = firstOnEachDevice(queries.get(ends));
    boolean askedAgain = queries.get(ends).size() > sent.size();
    return new CapturedExchange(
        ends.client(),
        ends.server(),
        sent,
        firstOnEachDevice(replies.get(ends)),
        showsReplies && askedAgain && !replies.containsKey(ends),
        Optional.ofNullable(badChecksums.get(ends)));
  }

  private static List<CapturedExchange.Frame> firstOnEachDevice(List<CapturedExchange.Frame> all) {
    Set<Optional<String>> devices = new HashSet<>();
    return all.stream().filter(frame -> devices.add(frame.device())).toList();
  }
}
