package dev.whydns.parsers.wire;

import dev.whydns.kernel.WireGuardPeers;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.source.Located;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the peers' ranges from {@code wg show} and from wg-quick's files. */
final class WireGuardText {
  private static final Pattern ALLOWED =
      Pattern.compile("(?im)^[ \\t]*+allowed ?ips[ \\t]*+[:=]([^#\\r\\n]*+)");
  private static final Pattern INTERFACE = Pattern.compile("(?m)^interface: (\\S++)");
  private static final Pattern PEER = Pattern.compile("(?m)^peer: \\S++");

  /** It claims no path, so that no file with a private key is opened unasked. */
  static final FileFormat CONF =
      new FileFormat(
          "wireguard",
          path -> false,
          text -> text.text().contains("[Peer]") && ALLOWED.matcher(text.text()).find(),
          name -> Optional.empty(),
          (text, path, place, snapshot) ->
              new Parsed<>(
                  new WireGuardPeers(
                      path.fileName().replaceFirst("\\.conf$", ""),
                      allowedIn(text.whole()),
                      Optional.empty()),
                  List.of()));

  private WireGuardText() {}

  static boolean readStatus(Source text, PlaceDraft place) {
    List<MatchResult> devices = INTERFACE.matcher(text.text()).results().toList();
    for (int i = 0; i < devices.size(); i++) {
      int end = i + 1 < devices.size() ? devices.get(i + 1).start() : text.text().length();
      Span block = text.span(devices.get(i).start(), end);
      Matcher peer = PEER.matcher(block.text());
      Optional<Span> silent =
          peer.find() && !block.text().contains("latest handshake")
              ? Optional.of(block.part(peer.start(), peer.end()))
              : Optional.empty();
      place.observe(new WireGuardPeers(devices.get(i).group(1), allowedIn(block), silent));
    }
    return !devices.isEmpty();
  }

  /** A range that is redacted or mistyped may hold any address, so then none is returned. */
  private static List<Located<Cidr>> allowedIn(Span block) {
    List<Located<Cidr>> ranges = new ArrayList<>();
    for (Matcher line = ALLOWED.matcher(block.text()); line.find(); ) {
      for (Word word : block.part(line.start(1), line.end(1)).split(", \t")) {
        Optional<Cidr> range =
            Cidr.parse(word.text()).or(() -> IpAddress.parse(word.text()).map(Cidr::of));
        if (range.isEmpty()) {
          return List.of();
        }
        ranges.add(word.holding(range.get()));
      }
    }
    return ranges;
  }
}
