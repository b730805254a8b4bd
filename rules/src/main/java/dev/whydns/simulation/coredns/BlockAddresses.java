package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.Network;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The addresses on which a block listens. With none, and nothing unknown, it listens on all.
 *
 * @param unknown interfaces and variables whose addresses the input does not show
 */
public record BlockAddresses(List<Located<IpAddress>> addresses, List<Word> unknown) {
  /** Stands for the addresses that are not known, so that such a block can still be asked. */
  private static final IpAddress STAND_IN = IpAddress.of("127.255.255.254");

  static BlockAddresses of(Setting setting) {
    List<Located<IpAddress>> addresses = new ArrayList<>();
    List<Word> unknown = new ArrayList<>();
    for (Directive line : setting.block().directives("bind")) {
      List<IpAddress> excepted =
          Setting.values(line, "except").stream()
              .flatMap(word -> addressesOf(word, setting.place()).stream())
              .toList();
      for (Word word : line.arguments()) {
        List<IpAddress> found = addressesOf(word, setting.place());
        found.stream()
            .filter(address -> !excepted.contains(address))
            .map(word::holding)
            .forEach(addresses::add);
        if (found.isEmpty()) {
          unknown.add(word);
        }
      }
    }
    return new BlockAddresses(List.copyOf(addresses), List.copyOf(unknown));
  }

  private static List<IpAddress> addressesOf(Word word, Place place) {
    List<IpAddress> shown =
        IpAddress.parseScoped(word.text())
            .map(List::of)
            .orElseGet(
                () ->
                    AddressTable.of(Network.namespaceOf(place)).stream()
                        .filter(entry -> entry.device().equals(Optional.of(word.text())))
                        .map(AddressTable.Entry::address)
                        .toList());
    return shown.isEmpty() && word.is("lo")
        ? List.of(IpAddress.LOOPBACK, IpAddress.LOOPBACK_V6)
        : shown;
  }

  public boolean isUnbound() {
    return addresses.isEmpty() && unknown.isEmpty();
  }

  /** Returns an address that is written a second time. */
  Optional<Located<IpAddress>> repeated() {
    Set<IpAddress> seen = new HashSet<>();
    return addresses.stream()
        .filter(address -> !seen.add(address.value()))
        .filter(address -> IpAddress.parse(address.span().text()).isPresent())
        .findFirst();
  }

  /** Go opens either unspecified address for both families. */
  boolean isWildcard() {
    return isUnbound() || addresses.stream().anyMatch(address -> address.value().isUnspecified());
  }

  /** Returns an address at which the block's own place reaches it. */
  IpAddress entrance() {
    return isWildcard()
        ? IpAddress.LOOPBACK
        : addresses.stream().map(Located::value).findFirst().orElse(STAND_IN);
  }

  boolean names(IpAddress address) {
    return Located.values(addresses).contains(address)
        || (address.equals(STAND_IN) && !unknown.isEmpty());
  }
}
