package dev.whydns.parsers.wire;

import com.google.common.base.Splitter;
import dev.whydns.kernel.NetworkDevice;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Numbers;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the state of each device from {@code ip link}, {@code ip addr} and {@code ifconfig}. */
final class DeviceListing {
  private static final Pattern HEADING =
      Pattern.compile(
          "(?m)^ *+(?:\\d++: )?+(?<name>[\\w.-]++)(?<peer>@[\\w.-]++)?+: (?<ifconfig>flags=\\d++)?+"
              + "<(?<flags>[A-Z_,-]*+)> ++(?<mtu>mtu (?<bytes>\\d++))"
              + "(?:[^\\n]{0,60}? master (?<master>[\\w.-]++))?");
  private static final Pattern BRIEF_DOWN =
      Pattern.compile("(?m)^([\\w.-]++)(@[\\w.-]++)?+ {2,}+DOWN\\b[^\\n]*+");
  private static final Pattern RECEIVE_DROPS =
      Pattern.compile(
          "(?:RX: ++bytes ++packets ++errors ++dropped[^\\n]*+\\s++(?:\\S++ ++){3}"
              + "|RX errors \\d++ ++dropped )([1-9]\\d*+)");

  private DeviceListing() {}

  /** Records the devices, and tells whether there was any. */
  static boolean read(Source text, PlaceDraft place) {
    if (!text.text().contains(" mtu ")) {
      return text.text().contains("  DOWN") && readBrief(text, place);
    }
    Matcher heading = HEADING.matcher(text.text());
    boolean read = false;
    for (; heading.find(); read = true) {
      Set<String> flags = Set.copyOf(Splitter.on(',').splitToList(heading.group("flags")));
      Span mtu = text.span(heading.start("mtu"), heading.end("mtu"));
      place.observe(
          new NetworkDevice(
              heading.group("name"),
              stateOf(flags, heading.group("ifconfig") != null),
              isPair(heading.group("peer")),
              flags.contains("POINTOPOINT") || flags.contains("NOARP"),
              Optional.of(new Located<>(Numbers.leading(heading.group("bytes")), mtu)),
              Optional.ofNullable(heading.group("master")).filter(bond -> !flags.contains("SLAVE")),
              dropsAfter(text, heading.end()),
              text.span(heading.start("name"), heading.end("flags") + 1)));
    }
    return read;
  }

  /** The brief layout tells nothing of use about a device that is up. */
  private static boolean readBrief(Source text, PlaceDraft place) {
    boolean read = false;
    for (Matcher row = BRIEF_DOWN.matcher(text.text()); row.find(); read = true) {
      place.observe(
          new NetworkDevice(
              row.group(1),
              row.group().contains("NO-CARRIER")
                  ? NetworkDevice.State.NO_CARRIER
                  : NetworkDevice.State.SWITCHED_OFF,
              isPair(row.group(2)),
              false,
              Optional.empty(),
              Optional.empty(),
              Optional.empty(),
              text.span(row.start(), row.end()).trim()));
    }
    return read;
  }

  private static NetworkDevice.State stateOf(Set<String> flags, boolean ifconfig) {
    if (!flags.contains("UP")) {
      return NetworkDevice.State.SWITCHED_OFF;
    }
    boolean carrier = ifconfig ? flags.contains("RUNNING") : !flags.contains("NO-CARRIER");
    return carrier ? NetworkDevice.State.UP : NetworkDevice.State.NO_CARRIER;
  }

  /** ip names a peer in another namespace by its index, as in {@code eth0@if4}. */
  private static boolean isPair(@Nullable String peer) {
    return peer != null && peer.matches("@if\\d++");
  }

  private static Optional<Span> dropsAfter(Source text, int start) {
    Matcher next = HEADING.matcher(text.text());
    int end = next.find(start) ? next.start() : text.text().length();
    Matcher drops = RECEIVE_DROPS.matcher(text.text()).region(start, end);
    return drops.find() ? Optional.of(text.span(drops.start(1), drops.end(1))) : Optional.empty();
  }
}
