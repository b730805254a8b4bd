package dev.whydns.parsers.nftables;

import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Match;
import dev.whydns.text.Numbers;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * An address of the packet or of its connection.
 *
 * @param mask the bits that {@code &} has left
 * @param within puts a condition on the packet's own address where it belongs
 */
record AddressSelector(Match.Side side, IpAddress mask, UnaryOperator<Match> within)
    implements Selector {
  static AddressSelector of(Match.Side side, IpFamily family, UnaryOperator<Match> within) {
    IpAddress any = family == IpFamily.IPV4 ? IpAddress.ANY : IpAddress.ANY_V6;
    return new AddressSelector(side, any.netmask(any.bitLength()), within);
  }

  /** A host name gives nothing: nft looked it up when the rule was loaded. */
  static Optional<IpAddress> address(Term term) {
    return term instanceof Term.Symbol symbol
        ? IpAddress.parseLenient(symbol.text())
        : Optional.empty();
  }

  @Override
  public Optional<Match> is(Term value) {
    if (!(value instanceof Term.Binary pair)) {
      return own(value).map(address -> network(address, address.bitLength()));
    }
    Optional<IpAddress> first = own(pair.left());
    if (pair.sign().equals("/") && pair.right() instanceof Term.Symbol length) {
      return first.flatMap(
          address ->
              Numbers.decimal(length.text(), mask.bitLength()).map(bits -> network(address, bits)));
    }
    return pair.sign().equals("-")
        ? first.flatMap(address -> range(address, pair.right()))
        : Optional.empty();
  }

  @Override
  public Optional<Match> atMost(Term value) {
    return range(mask.masked(0), value);
  }

  @Override
  public Optional<Selector> combined(String sign, Term operand) {
    return own(operand)
        .filter(bits -> sign.equals("&"))
        .map(bits -> new AddressSelector(side, mask.and(bits), within));
  }

  private Match network(IpAddress address, int length) {
    IpAddress network = address.masked(length);
    return network.and(mask).equals(network)
        ? within.apply(new Match.Address(side, network, mask.masked(length)))
        : NEVER;
  }

  private Optional<Match> range(IpAddress first, Term last) {
    return own(last)
        .filter(any -> mask.equals(mask.netmask(mask.bitLength())))
        .map(end -> within.apply(new Match.AddressRange(side, first, end)));
  }

  private Optional<IpAddress> own(Term term) {
    return address(term).filter(address -> address.isV6() == mask.isV6());
  }
}
