package dev.whydns.packet;

import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpSet;
import dev.whydns.netfilter.Match;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The ipsets of a machine, each read at most once. Thread-safe. */
final class IpSets {
  record Member(List<Match> parts, boolean exception) {}

  /** The members of a set, narrowest first. */
  record Members(List<Member> members, boolean whole) {}

  private final Map<String, IpSet> sets = new HashMap<>();
  private final Map<String, Members> read = new ConcurrentHashMap<>();

  IpSets(List<IpSet> all) {
    all.forEach(set -> sets.put(set.name(), set));
  }

  Optional<Members> named(String name) {
    return Optional.ofNullable(sets.get(name))
        .map(set -> read.computeIfAbsent(name, key -> membersOf(set)));
  }

  private static Members membersOf(IpSet set) {
    return new Members(
        set.members().stream()
            .map(member -> new Member(member.parts(), member.isException()))
            .sorted(Comparator.comparing(IpSets::mask).reversed())
            .toList(),
        set.showsAllMembers());
  }

  private static IpAddress mask(Member member) {
    return member.parts().get(0) instanceof Match.Address address ? address.mask() : IpAddress.ANY;
  }
}
