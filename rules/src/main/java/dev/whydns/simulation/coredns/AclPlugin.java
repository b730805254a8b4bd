package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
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

  @Override
  public Reply serve(Question question, PluginCall call) {
    for (Directive line : lines) {
      for (Directive policy :
          setting.zones(line.arguments()).hold(question.name())
              ? line.options()
              : List.<Directive>of()) {
        List<String> types = section(policy, "type");
        List<String> nets = section(policy, "net");
        if (!isAll(types) && !types.contains(question.type().mnemonic())) {
          continue;
        }
        Optional<IpAddress> client = call.exchange().client();
        if (policy.arguments().stream().anyMatch(Corefile::isUnknown)) {
          return call.unknownValue(policy);
        }
        if (!isAll(nets) && client.isEmpty()) {
          return call.undecided(policy, "the client's address is not known", AddressTable.COMMAND);
        }
        if (isAll(nets) || nets.stream().anyMatch(net -> holds(net, client.orElseThrow()))) {
          Reply.Kind kind = ACTIONS.get(policy.name().text().toLowerCase(Locale.ROOT));
          return kind == null
              ? call.pass(line, question, "it allows the query")
              : call.reply(
                  line,
                  question,
                  PluginCall.own(kind).withFlags(false, false),
                  PluginCall.at(policy, "this policy fits the query"));
        }
      }
    }
    return call.pass(lines.get(0), question, "no policy fits the query");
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
