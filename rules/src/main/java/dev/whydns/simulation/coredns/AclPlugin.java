package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** {@code acl}: the first policy that fits the client and the type decides. */
record AclPlugin(List<Directive> lines, Setting setting) implements Plugin {
  private static final Map<String, Reply.Kind> ACTIONS =
      Map.of("block", Reply.Kind.REFUSED, "filter", Reply.Kind.NOERROR, "drop", Reply.Kind.SILENCE);

  private record Match(Directive line, Directive policy) {
    boolean hasUnknownValue() {
      return policy.arguments().stream().anyMatch(Corefile::isUnknown);
    }

    /** Returns the reply of a policy that stops the query. */
    Optional<Reply.Kind> action() {
      return Optional.ofNullable(ACTIONS.get(policy.name().text().toLowerCase(Locale.ROOT)));
    }

    Evidence evidence() {
      return PluginCall.at(policy, "this policy fits the query");
    }
  }

  @Override
  public Reply serve(Question question, PluginCall call) {
    Optional<IpAddress> client = call.exchange().client();
    Match match = match(question.name(), question.type(), client).orElse(null);
    if (match == null) {
      return call.pass(lines.get(0), question, "no policy fits the query");
    }
    Directive policy = match.policy();
    if (match.hasUnknownValue()) {
      return call.unknownValue(policy);
    }
    if (client.isEmpty() && !isAll(section(policy, "net"))) {
      return call.undecided(policy, "the client's address is not known", AddressTable.COMMAND);
    }
    Optional<Reply.Kind> kind = match.action();
    return kind.isEmpty()
        ? call.pass(match.line(), question, "it allows the query")
        : call.reply(
            match.line(), PluginCall.own(kind.get()).withFlags(false, false), match.evidence());
  }

  Fact<Boolean> admits(IpAddress client, DomainName name) {
    Match match = match(name, RecordType.A, Optional.of(client)).orElse(null);
    if (match == null) {
      return Fact.known(true, Origin.configured());
    }
    return match.hasUnknownValue()
        ? Fact.unknown(PluginChain.RENDERED)
        : Fact.known(match.action().isEmpty(), Origin.configured(match.evidence()));
  }

  /** Returns the first policy that fits a query, or that may for all that is known. */
  private Optional<Match> match(DomainName name, RecordType type, Optional<IpAddress> client) {
    for (Directive line : lines) {
      if (!setting.zones(line.arguments()).hold(name)) {
        continue;
      }
      for (Directive policy : line.options()) {
        Match match = new Match(line, policy);
        List<String> types = section(policy, "type");
        List<String> nets = section(policy, "net");
        boolean mayFitClient =
            match.hasUnknownValue()
                || isAll(nets)
                || client.isEmpty()
                || nets.stream().anyMatch(net -> holds(net, client.get()));
        if (mayFitClient && (isAll(types) || types.contains(type.mnemonic()))) {
          return Optional.of(match);
        }
      }
    }
    return Optional.empty();
  }

  static boolean holds(String net, IpAddress address) {
    return Cidr.parse(net)
        .map(range -> range.contains(address))
        .orElseGet(() -> IpAddress.parse(net).equals(Optional.of(address)));
  }

  private static boolean isAll(List<String> values) {
    return values.isEmpty() || values.contains("*");
  }

  private static List<String> section(Directive policy, String name) {
    List<String> values = new ArrayList<>();
    boolean inside = false;
    for (Word word : policy.arguments()) {
      if (word.text().equalsIgnoreCase("type") || word.text().equalsIgnoreCase("net")) {
        inside = word.text().equalsIgnoreCase(name);
      } else if (inside) {
        values.add(word.text());
      }
    }
    return values;
  }
}
