package dev.whydns.simulation.coredns;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Finds the server blocks that concern a name, without a look at each of thousands. */
final class BlockIndex {
  private final List<PluginChain> chains;
  private final ListMultimap<DomainName, Integer> byZone = ArrayListMultimap.create();
  private final List<Integer> withUnknownZones = new ArrayList<>();

  BlockIndex(List<PluginChain> chains) {
    this.chains = chains;
    for (int position = 0; position < chains.size(); position++) {
      Zones zones = chains.get(position).zones();
      for (DomainName zone : zones.names()) {
        byZone.put(zone, position);
      }
      if (zones.partial()) {
        withUnknownZones.add(position);
      }
    }
  }

  /** Returns the blocks that hold a name or have an unknown zone, in the order of the file. */
  List<PluginChain> mayHold(DomainName name) {
    SortedSet<Integer> positions = new TreeSet<>(withUnknownZones);
    for (DomainName zone = name; !zone.isRoot(); zone = zone.parent()) {
      positions.addAll(byZone.get(zone));
    }
    positions.addAll(byZone.get(DomainName.ROOT));
    return positions.stream().map(chains::get).toList();
  }
}
