package dev.whydns.parsers.nftables;

import com.google.common.collect.Lists;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Match.Side;
import dev.whydns.netfilter.PortRange;
import dev.whydns.netfilter.Target;
import dev.whydns.nftables.NftStatement;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads {@code dnat}, {@code snat}, {@code masquerade} and {@code redirect}. */
final class NatReader {
  private static final Set<String> FLAGS =
      PropertyNames.words("random fully-random persistent netmap");
  private static final Set<String> FORMS = PropertyNames.words("addr . port interval");

  private final Lexeme keyword;
  private final Phrase phrase;
  private final TableScope scope;
  private Optional<IpFamily> family = Optional.empty();
  private boolean random;
  private boolean keepsHostBits;

  NatReader(Lexeme keyword, Phrase phrase, TableScope scope) {
    this.keyword = keyword;
    this.phrase = phrase;
    this.scope = scope;
  }

  List<NftStatement> read() {
    int start = phrase.position();
    readForm();
    TermReader terms = new TermReader(phrase, scope.reading());
    boolean hasAddress = keyword.is("dnat") || keyword.is("snat");
    boolean hasValue = phrase.take("to") || hasAddress;
    Optional<Term> address =
        hasAddress && !phrase.peek().is(":") ? Optional.of(terms.expression()) : Optional.empty();
    Optional<Term> port =
        phrase.take(":") || (hasValue && !hasAddress)
            ? Optional.of(terms.expression())
            : Optional.empty();
    readFlags();

    // In an inet table a translation passes over the packets of the other family.
    List<Match> conditions = new ArrayList<>();
    family
        .or(() -> address.flatMap(NatReader::familyOf))
        .ifPresent(only -> conditions.add(new Match.Family(only)));
    address.ifPresent(term -> conditions.addAll(scope.preconditions(term)));
    port.ifPresent(term -> conditions.addAll(scope.preconditions(term)));
    List<NftStatement> statements =
        new ArrayList<>(Lists.transform(conditions, NftStatement.Condition::new));
    Span span = phrase.since(start);
    statements.add(
        port.isPresent() && port.get() instanceof Term.Mapped
            ? NftRuleReader.lookUp(
                port.get(), each -> target(address, Optional.of(each)), scope, span)
            : address.isPresent()
                ? NftRuleReader.lookUp(
                    address.get(), each -> target(Optional.of(each), port), scope, span)
                : new NftStatement.Action(target(address, port)));
    return statements;
  }

  private void readForm() {
    // In the old form without 'to', 'ip' starts the key of a map.
    if (!phrase.peek(1).is("saddr") && !phrase.peek(1).is("daddr")) {
      if (phrase.take("ip")) {
        family = Optional.of(IpFamily.IPV4);
      } else if (phrase.take("ip6")) {
        family = Optional.of(IpFamily.IPV6);
      }
    }
    keepsHostBits = phrase.take("prefix");
    while (FORMS.contains(phrase.peek().keyword())) {
      phrase.next();
    }
  }

  private void readFlags() {
    while (FLAGS.contains(phrase.peek().keyword())) {
      Lexeme flag = phrase.next();
      random |= flag.text().endsWith("random");
      keepsHostBits |= flag.is("netmap");
      phrase.take(",");
    }
  }

  private static Optional<IpFamily> familyOf(Term address) {
    return AddressSelector.address(address instanceof Term.Binary pair ? pair.left() : address)
        .map(IpFamily::of);
  }

  private Target target(Optional<Term> address, Optional<Term> port) {
    if (address.isPresent() && address.get().parts().size() == 2) {
      List<Term> parts = address.get().parts();
      return target(Optional.of(parts.get(0)), Optional.of(parts.get(1)));
    }
    Optional<PortRange> ports = port.flatMap(NatReader::ports);
    Optional<Match.AddressRange> addresses = address.flatMap(NatReader::addresses);
    if (keepsHostBits
        || ports.isPresent() != port.isPresent()
        || addresses.isPresent() != address.isPresent()) {
      return new Target.Unknown(keyword.text());
    }
    return switch (keyword.text()) {
      case "masquerade" -> new Target.Masquerade(ports, random);
      case "redirect" -> new Target.Redirect(ports);
      default ->
          new Target.Translate(
              keyword.is("snat") ? Side.SOURCE : Side.DESTINATION,
              addresses.map(Match.AddressRange::first),
              addresses.map(Match.AddressRange::last),
              ports,
              random);
    };
  }

  private static Optional<PortRange> ports(Term term) {
    return PacketProperties.PORT.is(term).orElse(null) instanceof Match.Ports ports
        ? Optional.of(ports.ranges().get(0))
        : Optional.empty();
  }

  private static Optional<Match.AddressRange> addresses(Term term) {
    boolean isRange = term instanceof Term.Binary pair && pair.sign().equals("-");
    Optional<IpAddress> first =
        AddressSelector.address(isRange ? ((Term.Binary) term).left() : term);
    Optional<IpAddress> last =
        AddressSelector.address(isRange ? ((Term.Binary) term).right() : term);
    return first.isPresent() && last.isPresent() && first.get().isV6() == last.get().isV6()
        ? Optional.of(new Match.AddressRange(Side.DESTINATION, first.get(), last.get()))
        : Optional.empty();
  }
}
