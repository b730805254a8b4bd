package dev.whydns.parsers.resolved.input;

import dev.whydns.netconfig.LinkProfile;
import dev.whydns.parsers.resolved.input.StatusReader.Block;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Puts the output of {@code resolvectl status --json} into the fields of the plain status. */
final class JsonStatus {
  private JsonStatus() {}

  static List<Block> blocks(Source output, Limits limits) {
    return YamlParser.parse(output, limits).value().stream()
        .flatMap(document -> document.items().stream())
        .filter(YamlNode::isMapping)
        .map(JsonStatus::block)
        .toList();
  }

  private static Block block(YamlNode scope) {
    Map<String, List<Word>> fields = new HashMap<>();
    fields.put(StatusReader.SERVERS, each(scope.get("servers"), JsonStatus::server));
    fields.put(StatusReader.FALLBACK, each(scope.get("fallbackServers"), JsonStatus::server));
    fields.put(StatusReader.CURRENT, server(scope.get("currentServer")).stream().toList());
    fields.put(StatusReader.DOMAINS, each(scope.get("searchDomains"), JsonStatus::domain));
    fields.put(StatusReader.DEFAULT_ROUTE, scope.get("defaultRoute").word().stream().toList());
    fields.put(StatusReader.TLS, scope.get("dnsOverTLS").word().stream().toList());
    fields.put(StatusReader.MODE, scope.get("resolvConfMode").word().stream().toList());
    Optional<Word> link = scope.get("ifname").word();
    if (link.isPresent()) {
      fields.put(StatusReader.SCOPES, each(scope.get("scopes"), it -> it.get("protocol").word()));
    }
    Optional<String> name =
        link.map(Word::text)
            .or(() -> scope.get("delegate").word().map(it -> LinkProfile.delegate(it.text())));
    return new Block(name, link.map(Word::span).orElse(scope.span().part(0, 1)), fields);
  }

  private static List<Word> each(YamlNode list, Function<YamlNode, Optional<Word>> read) {
    return list.items().stream().flatMap(item -> read.apply(item).stream()).toList();
  }

  private static Optional<Word> server(YamlNode server) {
    String port = server.get("port").word().map(it -> ":" + it.text()).orElse("");
    return server
        .get("addressString")
        .word()
        .map(
            it ->
                new Word(
                    (it.text().contains(":") ? "[" + it.text() + "]" : it.text()) + port,
                    it.span()));
  }

  private static Optional<Word> domain(YamlNode domain) {
    String mark = domain.get("routeOnly").isTrue() ? "~" : "";
    return domain.get("name").word().map(name -> new Word(mark + name.text(), name.span()));
  }
}
