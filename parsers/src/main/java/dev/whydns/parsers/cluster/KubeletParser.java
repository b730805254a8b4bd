package dev.whydns.parsers.cluster;

import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Located;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the kubelet's DNS settings from its configuration file and from flags. */
public final class KubeletParser {
  private static final List<String> FIELDS = List.of("clusterDNS", "clusterDomain", "resolvConf");
  private static final String GATE = "ExpandedDNSConfig";
  private static final Pattern FLAG =
      Pattern.compile(
          "(?:--|kubelet-arg[= ]['\"]?)"
              + "(cluster[-_]dns|cluster[-_]domain|resolv[-_]conf|config)"
              + "(?:=|['\"]?[ \\t]++(?!-))['\"]?+"
              + "((?:\\{\\{[^}\\n]{0,200}+\\}\\}|[^\\s'\"\\\\])*+)");

  private KubeletParser() {}

  /** Reads a KubeletConfiguration. */
  public static Parsed<KubeletSettings> configuration(YamlNode node, KubeletSettings.Layer layer) {
    List<Problem> problems = new ArrayList<>();
    for (YamlNode.Entry entry : node.entries()) {
      String key = entry.key().text();
      if (!FIELDS.contains(key) && Prose.nearest(key, FIELDS).isPresent()) {
        problems.add(
            Problem.warning(
                entry.key().span(),
                "the kubelet ignores " + Prose.quote(key) + Prose.suggestion(key, FIELDS)));
      }
    }
    YamlNode servers = node.get("clusterDNS");
    servers
        .word()
        .filter(word -> !Placeholders.isIn(word.text()))
        .ifPresent(
            word ->
                problems.add(
                    Problem.error(
                        word.span(), "the kubelet does not start: clusterDNS must be a list")));
    List<Word> addresses = servers.word().map(List::of).orElseGet(servers::words);
    checkAddresses(addresses, problems);
    return new Parsed<>(
        new KubeletSettings(
            layer,
            servers.isPresent()
                ? Optional.of(new Located<>(addresses, servers.span()))
                : Optional.empty(),
            node.get("clusterDomain").word(),
            node.get("resolvConf").word(),
            Optional.empty(),
            node.get("featureGates", GATE).bool().map(Located::value),
            node.key("kind").orElseGet(node::span)),
        problems);
  }

  /**
   * Reads flags wherever they stand: in a unit, an environment file, a list of arguments or a
   * command line.
   */
  public static Parsed<KubeletSettings> flags(Span text, KubeletSettings.Layer layer) {
    Map<String, Word> flags = new HashMap<>();
    List<Word> servers = new ArrayList<>();
    Optional<Boolean> expanded = Optional.empty();
    for (Word line : text.split("\n")) {
      if (line.text().stripLeading().startsWith("#")) {
        continue;
      }
      for (Matcher flag = FLAG.matcher(line.text()); flag.find(); ) {
        String name = flag.group(1).replace('_', '-');
        Word value = line.part(flag.start(2), flag.end(2));
        flags.put(name, value);
        // A list flag adds up when it is repeated.
        servers.addAll(name.equals("cluster-dns") ? value.span().split(",") : List.of());
      }
      expanded =
          line.text().contains(GATE + "=")
              ? Optional.of(line.text().contains(GATE + "=true"))
              : expanded;
    }
    List<Problem> problems = new ArrayList<>();
    checkAddresses(servers, problems);
    return new Parsed<>(
        new KubeletSettings(
            layer,
            Optional.ofNullable(flags.get("cluster-dns"))
                .map(word -> word.holding(List.copyOf(servers))),
            Optional.ofNullable(flags.get("cluster-domain")),
            Optional.ofNullable(flags.get("resolv-conf")),
            Optional.ofNullable(flags.get("config")),
            expanded,
            text),
        problems);
  }

  private static void checkAddresses(List<Word> addresses, List<Problem> problems) {
    for (Word address : addresses) {
      if (IpAddress.parse(address.text()).isEmpty() && !Placeholders.isIn(address.text())) {
        problems.add(
            Problem.warning(
                address.span(),
                "the kubelet ignores the cluster DNS server "
                    + Prose.quote(address)
                    + ", which is not an IP address"));
      }
    }
  }
}
