package dev.whydns.packet;

import dev.whydns.nftables.NftChain;
import dev.whydns.nftables.NftHook;
import dev.whydns.packet.BaseChain.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a packet meets at one hook, by priority. The stations of an inner list have the same one.
 *
 * @param translators the nat chains. They all run at the station of translation, and their own
 *     priorities only order them among themselves.
 */
record Stations(List<List<Station>> inOrder, List<List<Station>> translators) {
  static final Stations NONE = new Stations(List.of(), List.of());

  /** A base chain, or the kernel's own connection tracking or translation. */
  static final class Station {
    static final Station TRACKING = new Station(BaseChain.TRACKING, null);
    private static final Station DESTINATION_NAT = new Station(BaseChain.DESTINATION_NAT, null);
    private static final Station SOURCE_NAT = new Station(BaseChain.SOURCE_NAT, null);

    final @Nullable BaseChain base;
    private final int priority;

    private Station(int priority, @Nullable BaseChain base) {
      this.priority = priority;
      this.base = base;
    }
  }

  static Stations of(Level level, NftHook hook, List<BaseChain> chains) {
    List<Station> stations = new ArrayList<>();
    List<Station> translators = new ArrayList<>();
    for (BaseChain base : chains) {
      boolean translates = level == Level.IP && base.type() == NftChain.Type.NAT;
      (translates ? translators : stations).add(new Station(base.priority(), base));
    }
    if (level == Level.IP && (hook == NftHook.PREROUTING || hook == NftHook.OUTPUT)) {
      stations.add(Station.TRACKING);
      stations.add(Station.DESTINATION_NAT);
    } else if (level == Level.IP && hook != NftHook.FORWARD) {
      stations.add(Station.SOURCE_NAT);
    }
    return stations.isEmpty() ? NONE : new Stations(byPriority(stations), byPriority(translators));
  }

  private static List<List<Station>> byPriority(List<Station> stations) {
    stations.sort(Comparator.comparingInt(station -> station.priority));
    List<List<Station>> groups = new ArrayList<>();
    for (int start = 0, end = 1; end <= stations.size(); end++) {
      if (end == stations.size() || stations.get(end).priority != stations.get(start).priority) {
        groups.add(List.copyOf(stations.subList(start, end)));
        start = end;
      }
    }
    return List.copyOf(groups);
  }
}
