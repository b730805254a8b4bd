package dev.whydns.parsers.docker;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.whydns.docker.ComposeService;
import dev.whydns.docker.ComposeService.PublishedPort;
import dev.whydns.docker.DockerContainer;
import dev.whydns.docker.DockerContainer.Attachment;
import dev.whydns.docker.DockerDns;
import dev.whydns.kubernetes.NeededHost;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.parsers.needed.ServiceNeedsReader;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Compose file and its override, merged as Compose does: lists add up, and a later value wins.
 */
final class ComposeProject {
  private static final Pattern SHORT_PORT =
      Pattern.compile("(?:(?:.*:)?([^:]*):)?(\\d{1,5})(?:/(tcp|udp))?");

  private final List<YamlNode> files;
  private final DotEnv variables;
  private final String name;
  private final boolean rendered;
  private final boolean whole;

  /**
   * Joins files into a project.
   *
   * @param folder what the project is called unless a file says otherwise
   * @param alone whether no other file may be merged into these
   */
  ComposeProject(
      List<YamlNode> files, DotEnv variables, String folder, boolean rendered, boolean alone) {
    this.files = files;
    this.variables = variables;
    this.rendered = rendered;
    this.name = last(files, "name").map(Word::text).orElse(folder);
    this.whole = alone && files.stream().noneMatch(ComposeProject::leavesPartsOut);
  }

  private static boolean leavesPartsOut(YamlNode file) {
    return file.get("include").isPresent()
        || Excerpts.isAbridged(file.span().source())
        || file.span().text().contains("!reset")
        || file.span().text().contains("!override")
        || file.get("services").entries().stream()
            .anyMatch(service -> service.value().get("extends").isPresent());
  }

  String name() {
    return name;
  }

  List<Service> services() {
    return keys(files, "services").stream().map(Service::new).toList();
  }

  /** One service, as each file has it. */
  final class Service {
    private final Word key;
    private final List<YamlNode> parts;

    private Service(Word key) {
      this.key = key;
      this.parts = below(files, "services", key.text());
    }

    /** Returns what it is called on all its networks. */
    List<Word> names() {
      List<Word> names = new ArrayList<>(List.of(key));
      last(parts, "container_name").ifPresent(names::add);
      last(parts, "hostname").ifPresent(names::add);
      return names;
    }

    /** Returns every name that the service defines, for others or for itself. */
    List<Word> declaredNames() {
      List<Word> names = names();
      networks().forEach(network -> names.addAll(aliasesOn(network)));
      container().hostsLines().forEach(line -> names.addAll(line.names()));
      return names.stream().distinct().toList();
    }

    DockerContainer container() {
      List<Attachment> attachments = networks().stream().map(this::attachment).toList();
      List<Located<IpAddress>> addresses =
          attachments.stream().flatMap(on -> on.addresses().stream()).toList();
      List<Word> extraHosts = new ArrayList<>(all(parts, "extra_hosts"));
      for (YamlNode mapping : below(parts, "extra_hosts")) {
        for (YamlNode.Entry entry : mapping.entries()) {
          extraHosts.add(
              variables.fill(
                  new Word(entry.key() + "=" + entry.value().text(), entry.value().span())));
        }
      }
      List<Word> links = new ArrayList<>(all(parts, "links"));
      links.addAll(all(parts, "external_links"));
      // On a network with DNS, a link matters only if it gives another name.
      links.removeIf(link -> !attachments.isEmpty() && !link.text().contains(":"));
      return new DockerContainer(
          false,
          mode().filter(ContainerReader::isMode),
          attachments,
          addresses,
          new DockerDns(all(parts, "dns"), all(parts, "dns_search"), all(parts, "dns_opt")),
          ContainerReader.hostsLines(
              extraHosts, links, last(parts, "hostname").stream().toList(), addresses),
          false,
          key.span());
    }

    ComposeService described() {
      List<Word> bearing = new ArrayList<>(declaredNames());
      mode().ifPresent(bearing::add);
      container().attachments().forEach(on -> bearing.add(on.network()));
      return new ComposeService(
          key,
          last(parts, "image").map(Word::text).orElse(""),
          all(parts, "profiles").stream().findFirst(),
          ports(),
          needs(),
          subnets(),
          rendered,
          whole && bearing.stream().noneMatch(word -> Placeholders.isIn(word.text())),
          networks().stream().anyMatch(this::isExternal)
              || !container().dns().equals(DockerDns.NONE));
    }

    private boolean isExternal(Word network) {
      List<YamlNode> declared = below(files, "networks", network.text());
      return mode().isPresent()
          || below(declared, "external").stream().anyMatch(it -> it.isTrue() || it.isMapping());
    }

    private Optional<Word> mode() {
      return last(parts, "network_mode");
    }

    private List<Word> networks() {
      if (mode().isPresent()) {
        return mode().filter(network -> !ContainerReader.isMode(network)).stream().toList();
      }
      List<Word> networks = new ArrayList<>(all(parts, "networks"));
      networks.addAll(keys(parts, "networks"));
      return networks.isEmpty() ? List.of(new Word("default", key.span())) : networks;
    }

    private List<Word> aliasesOn(Word network) {
      return all(below(parts, "networks", network.text()), "aliases");
    }

    private Attachment attachment(Word network) {
      List<YamlNode> declared = below(files, "networks", network.text());
      String realName =
          last(declared, "name")
              .or(() -> last(below(declared, "external"), "name"))
              .map(Word::text)
              .orElse(isExternal(network) ? network.text() : name + "_" + network);
      List<YamlNode> own = below(parts, "networks", network.text());
      return new Attachment(
          new Word(realName, network.span()),
          Stream.concat(names().stream(), aliasesOn(network).stream()).map(Word::text).toList(),
          ContainerReader.addresses(
              Stream.of("ipv4_address", "ipv6_address")
                  .flatMap(it -> last(own, it).stream())
                  .toList()));
    }

    private List<Located<Cidr>> subnets() {
      return networks().stream()
          .flatMap(network -> below(files, "networks", network.text()).stream())
          // On a macvlan or an external network, other machines have addresses too.
          .filter(network -> network.get("driver").text().matches("|bridge"))
          .filter(network -> !network.get("external").isPresent())
          .flatMap(network -> network.get("ipam", "config").items().stream())
          .filter(range -> range.get("gateway").text().matches("|.*[.:]1"))
          .flatMap(range -> last(List.of(range), "subnet").stream())
          .flatMap(word -> Cidr.parse(word.text()).map(word::holding).stream())
          .toList();
    }

    private List<PublishedPort> ports() {
      List<PublishedPort> ports = new ArrayList<>();
      for (YamlNode port :
          below(parts, "ports").stream().flatMap(it -> it.items().stream()).toList()) {
        String protocol = port.get("protocol").isPresent() ? "/" + port.get("protocol").text() : "";
        String text =
            port.isMapping()
                ? port.get("published").text() + ":" + port.get("target").text() + protocol
                : port.text();
        Span span = port.word().map(Word::span).orElse(port.get("target").span());
        Matcher spelt = SHORT_PORT.matcher(variables.fill(new Word(text, span)).text());
        if (spelt.matches()) {
          String onHost = Strings.nullToEmpty(spelt.group(1));
          int inside = Integer.parseInt(spelt.group(2));
          ports.add(new PublishedPort(onHost, inside, "udp".equals(spelt.group(3)), span));
        }
      }
      return ports;
    }

    private List<NeededHost> needs() {
      ServiceNeedsReader reader = new ServiceNeedsReader();
      reader.addEnvironment(environment());
      for (String path : List.of("entrypoint", "command", "healthcheck.test")) {
        below(parts, path.split("\\.", -1)).stream()
            .filter(YamlNode::isPresent)
            .reduce((earlier, later) -> later)
            .ifPresent(command -> readCommand(command, reader));
      }
      return reader.hosts().stream()
          .map(host -> new NeededHost(variables.whereSet(host.name()), host.port(), host.asker()))
          .toList();
    }

    private void readCommand(YamlNode command, ServiceNeedsReader reader) {
      command.exactWord().map(variables::fill).ifPresent(reader::addLine);
      List<Word> words =
          command.items().stream()
              .flatMap(item -> item.exactWord().stream())
              .map(variables::fill)
              .toList();
      if (words.size() == 2 && words.get(0).is("CMD-SHELL")) {
        reader.addLine(words.get(1));
      } else {
        reader.addWords(words.stream().dropWhile(word -> word.is("CMD")).toList());
      }
    }

    private Map<String, Word> environment() {
      Map<String, Word> environment = new LinkedHashMap<>();
      if (all(parts, "env_file").stream()
          .anyMatch(file -> file.text().matches("(?:\\./)?\\.env"))) {
        environment.putAll(variables.variables());
      }
      for (YamlNode set : below(parts, "environment")) {
        for (YamlNode.Entry entry : set.entries()) {
          entry.value().exactWord().ifPresent(it -> environment.put(entry.key().text(), it));
        }
        for (Word pair : set.items().stream().flatMap(item -> item.exactWord().stream()).toList()) {
          int equals = pair.text().indexOf('=');
          if (equals > 0) {
            environment.put(
                pair.text().substring(0, equals), pair.part(equals + 1, pair.text().length()));
          }
        }
      }
      environment.replaceAll((name, value) -> variables.fill(value));
      return environment;
    }
  }

  private static List<YamlNode> below(List<YamlNode> nodes, String... path) {
    return nodes.stream().map(node -> node.get(path)).toList();
  }

  private static List<Word> keys(List<YamlNode> nodes, String key) {
    Map<String, Word> keys = new LinkedHashMap<>();
    for (YamlNode mapping : below(nodes, key)) {
      mapping.entries().forEach(entry -> keys.putIfAbsent(entry.key().text(), entry.key()));
    }
    return List.copyOf(keys.values());
  }

  /** Returns the items of a list, for which one value may stand. */
  private List<Word> all(List<YamlNode> nodes, String key) {
    return below(nodes, key).stream()
        .flatMap(value -> (value.isSequence() ? value.items() : List.of(value)).stream())
        .flatMap(item -> item.exactWord().stream())
        .map(variables::fill)
        .map(word -> new Word(word.text(), word.span().original()))
        .toList();
  }

  private Optional<Word> last(List<YamlNode> nodes, String key) {
    return Streams.findLast(all(nodes, key).stream());
  }
}
