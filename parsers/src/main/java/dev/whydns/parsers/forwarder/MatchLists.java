package dev.whydns.parsers.forwarder;

import com.google.common.base.CharMatcher;
import dev.whydns.forwarder.AddressGroup;
import dev.whydns.forwarder.AddressList;
import dev.whydns.forwarder.ServerConf.Statement;
import dev.whydns.forwarder.UsualAddresses;
import dev.whydns.net.Cidr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** BIND's address match lists, which may name one another. */
final class MatchLists {
  private static final Pattern SHORT_NETWORK =
      Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){0,2})(/\\d+)");

  private final Map<String, AddressGroup> named =
      new HashMap<>(
          Map.of(
              "any", UsualAddresses.ALL,
              "none", new AddressGroup.Range(List.of()),
              "localhost", UsualAddresses.OWN,
              "localnets", UsualAddresses.ATTACHED));
  private final Map<String, Statement> unread = new HashMap<>();

  MatchLists(List<Statement> acls) {
    acls.forEach(acl -> unread.put(acl.word(1), acl));
  }

  AddressList of(Statement setting) {
    List<AddressList.Entry> entries = new ArrayList<>();
    for (Statement element : setting.body()) {
      boolean negated = element.keyword().equals("!");
      AddressGroup addresses =
          element.lists().isEmpty() ? single(element, negated ? 1 : 0) : of(element);
      entries.add(new AddressList.Entry(addresses, !negated, element.span()));
    }
    return new AddressList(entries, setting.span());
  }

  private AddressGroup single(Statement element, int at) {
    String word = element.word(at);
    if (word.equals("key")) {
      // The queries that whydns follows are not signed.
      return new AddressGroup.Range(List.of());
    }
    Statement acl = unread.remove(word);
    if (acl != null) {
      named.put(word, of(acl));
    }
    return element.words().size() > at + 1
        ? UsualAddresses.UNKNOWN
        : network(word)
            .map(AddressGroup::in)
            .orElse(named.getOrDefault(word, UsualAddresses.UNKNOWN));
  }

  /** A network may leave out its last parts, as {@code 10/8} does. */
  private static Optional<Cidr> network(String text) {
    Matcher parts = SHORT_NETWORK.matcher(text);
    if (!parts.matches()) {
      return AddressGroup.network(text);
    }
    int missing = 3 - CharMatcher.is('.').countIn(text);
    return Cidr.parse(parts.group(1) + ".0".repeat(missing) + parts.group(2));
  }
}
