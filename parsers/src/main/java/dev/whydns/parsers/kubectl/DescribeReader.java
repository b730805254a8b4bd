package dev.whydns.parsers.kubectl;

import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.ClusterObject;
import dev.whydns.kubernetes.ConfigMap;
import dev.whydns.kubernetes.Container;
import dev.whydns.kubernetes.DnsPolicy;
import dev.whydns.kubernetes.Endpoints;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Namespace;
import dev.whydns.kubernetes.NetworkPolicy;
import dev.whydns.kubernetes.PodNeeds;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.kubernetes.PodStatus;
import dev.whydns.kubernetes.Port;
import dev.whydns.kubernetes.Service;
import dev.whydns.kubernetes.Workload;
import dev.whydns.net.Cidr;
import dev.whydns.parsers.needed.PodNeedsReader;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads pods, deployments, services, endpoints, ConfigMaps, policies, namespaces and nodes as
 * {@code kubectl describe} prints them.
 */
final class DescribeReader {
  /** Each kind with a line that only its description has. The first that fits counts. */
  private static final List<Map.Entry<String, String>> SIGNS =
      List.of(
          Map.entry("ConfigMap", "===="),
          Map.entry("Deployment", "StrategyType:"),
          Map.entry("DaemonSet", "Desired Number of Nodes"),
          Map.entry("Pod", "Containers:"),
          Map.entry("Service", "Session Affinity:"),
          Map.entry("Service", "TargetPort:"),
          Map.entry("Endpoints", "Subsets:"),
          Map.entry("Node", "System Info:"),
          Map.entry(NetworkPolicy.KIND, "  Policy Types:"),
          Map.entry("Namespace", "No LimitRange resource"));

  private static final Pattern PORT =
      Pattern.compile("(?:(\\S{1,63})\\s++)?(\\d{1,5})(?:/|\\s++)(TCP|UDP|SCTP)");

  private final Description text;
  private final Metadata metadata;

  private DescribeReader(Description text, Metadata metadata) {
    this.text = text;
    this.metadata = metadata;
  }

  static List<ClusterObject> read(Description text) {
    String kind =
        SIGNS.stream()
            .filter(
                sign ->
                    text.lines().stream()
                        .anyMatch(
                            line -> line.source().text().startsWith(sign.getValue(), line.start())))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse("");
    return text.value("Name")
        .map(
            name -> {
              String namespace =
                  Kinds.hasNamespace(kind)
                      ? text.value("Namespace")
                          .map(Word::text)
                          .orElse(Kinds.usualNamespace(name.text()))
                      : "";
              return new DescribeReader(
                      text,
                      new Metadata(
                          kind, namespace, name.text(), labels(text).orElse(Map.of()), name.span()))
                  .objects();
            })
        .orElse(List.of());
  }

  private List<ClusterObject> objects() {
    return switch (metadata.kind()) {
      case "ConfigMap" -> List.of(configMap());
      case "Deployment", "DaemonSet" ->
          List.of(
              new Workload(
                  metadata,
                  labels(text.section("Pod Template")),
                  spec(text.section("Pod Template")),
                  PodStatus.UNKNOWN,
                  text.value("Replicas")
                      .map(count -> count.holding(Numbers.leading(count.text())))));
      case "Pod" -> List.of(pod());
      case "Service" -> service();
      case "Endpoints" -> List.of(endpoints());
      case NetworkPolicy.KIND -> List.of(DescribedPolicy.read(metadata, text));
      case "Namespace" -> List.of(new Namespace(metadata));
      case "Node" -> List.of(node());
      default -> List.of();
    };
  }

  private Workload pod() {
    Optional<Word> waiting =
        text.section("Containers").fields().stream()
            .flatMap(container -> container.body().section("State").value("Reason").stream())
            .findFirst();
    Optional<Located<Boolean>> ready =
        text.section("Conditions").lines().stream()
            .map(Span::words)
            .filter(words -> words.size() == 2 && words.get(0).is("Ready"))
            .map(words -> words.get(1).holding(words.get(1).is("True")))
            .findFirst();
    PodStatus status =
        new PodStatus(
            TableRow.addresses(text.value("IP")),
            text.value("Node").flatMap(node -> node.span().split("/").stream().findFirst()),
            waiting.or(() -> text.value("Status")),
            ready);
    return new Workload(metadata, labels(text), spec(text), status, Optional.empty());
  }

  private Optional<PodSpec> spec(Description pod) {
    List<Container> containers =
        pod.section("Containers").fields().stream()
            .map(
                container -> {
                  Description body = container.body();
                  List<Word> arguments =
                      Stream.of("Command", "Args")
                          .flatMap(title -> body.section(title).lines().stream())
                          .map(line -> Word.at(line.trim()))
                          .toList();
                  return new Container(
                      container.title(),
                      body.value("Image"),
                      arguments,
                      Map.of(),
                      List.of(),
                      Optional.empty(),
                      Optional.empty(),
                      List.of());
                })
            .toList();
    return Optional.of(
        new PodSpec(
            Optional.of(new Located<>(DnsPolicy.NOT_SHOWN, metadata.span())),
            Optional.empty(),
            new PodSpec.DnsConfig(List.of(), List.of(), List.of()),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            containers,
            new PodNeeds(
                containers.stream()
                    .flatMap(each -> PodNeedsReader.inArguments(each.arguments()).stream())
                    .toList(),
                List.of(),
                Optional.empty()),
            pod.field("Node-Selectors")
                .filter(field -> field.whole().text().contains("/os=windows"))
                .isPresent(),
            metadata.span()));
  }

  private List<ClusterObject> service() {
    List<Port> ports = new ArrayList<>();
    List<Endpoints.Subset> subsets = new ArrayList<>();
    boolean shown = false;
    boolean complete = true;
    for (Description.Field field : text.fields()) {
      Word value = field.value();
      Port last = ports.isEmpty() ? null : ports.get(ports.size() - 1);
      if (field.title().is("Port")) {
        port(value).ifPresent(ports::add);
      } else if (last != null && field.title().is("TargetPort")) {
        ports.set(
            ports.size() - 1,
            new Port(
                last.name(),
                last.number(),
                last.transport(),
                value.span().split("/").stream().findFirst(),
                last.span()));
      } else if (last != null && field.title().is("Endpoints")) {
        shown = true;
        Optional<Endpoints> listed =
            value.is("") ? Optional.empty() : TableRow.endpoints(metadata, value.span().words());
        complete &= value.is("") || listed.filter(Endpoints::complete).isPresent();
        listed.stream()
            .flatMap(found -> found.subsets().stream())
            .forEach(
                subset ->
                    subsets.add(
                        new Endpoints.Subset(
                            subset.addresses(),
                            List.of(
                                new Port(
                                    last.name(),
                                    subset.ports().get(0).number(),
                                    last.transport(),
                                    Optional.empty(),
                                    value.span())),
                            true)));
      }
    }
    Service service =
        new Service(
            metadata,
            TableRow.addresses(text.value("IPs").or(() -> text.value("IP"))),
            text.value("IP").filter(ip -> ip.is("None")).isPresent(),
            text.value("External Name"),
            List.copyOf(ports),
            text.value("Selector").map(selector -> selector.holding(TableRow.labels(selector))),
            false,
            text.value("Internal Traffic Policy").filter(word -> word.is("Local")).map(Word::span),
            true);
    Span at = text.field("Endpoints").map(field -> field.title().span()).orElse(metadata.span());
    Endpoints endpoints =
        new Endpoints(
            new Metadata("Endpoints", metadata.namespace(), metadata.name(), metadata.labels(), at),
            metadata.name(),
            List.copyOf(subsets),
            complete);
    return shown ? List.of(service, endpoints) : List.of(service);
  }

  private Endpoints endpoints() {
    Description subsets = text.section("Subsets");
    List<Endpoints.Address> addresses = new ArrayList<>();
    List<Port> ports = new ArrayList<>();
    for (Description.Field field : subsets.fields()) {
      TableRow.addresses(Optional.of(field.value()))
          .forEach(
              address ->
                  addresses.add(new Endpoints.Address(address, field.title().is("Addresses"))));
      field.body().lines().forEach(line -> port(Word.at(line.trim())).ifPresent(ports::add));
    }
    return new Endpoints(
        metadata,
        metadata.name(),
        List.of(new Endpoints.Subset(List.copyOf(addresses), List.copyOf(ports), true)),
        !addresses.isEmpty() || subsets.lines().isEmpty());
  }

  /** Each value follows its key and a line of hyphens, as it stands. */
  private ConfigMap configMap() {
    List<Span> lines = text.lines();
    Map<String, Source> data = new LinkedHashMap<>();
    int key = -1;
    for (int at = 0; at <= lines.size(); at++) {
      String line = at < lines.size() ? lines.get(at).trim().text() : "BinaryData";
      boolean next =
          line.endsWith(":")
              && at + 1 < lines.size()
              && lines.get(at + 1).trim().text().equals("----");
      if (next || line.equals("BinaryData") || line.startsWith("Events:")) {
        if (key >= 0 && key + 2 < at) {
          String name = lines.get(key).trim().text().replace(":", "");
          Span body = lines.get(key + 2).through(lines.get(at - 1));
          data.put(
              name,
              body.source().nested(metadata + " " + name).copy(body.start(), body.end()).build());
        }
        key = next ? at : -1;
      }
    }
    return new ConfigMap(metadata, Collections.unmodifiableMap(data));
  }

  private ClusterNode node() {
    Description system = text.section("System Info");
    return new ClusterNode(
        metadata,
        TableRow.addresses(text.section("Addresses").value("InternalIP")),
        text
            .value("PodCIDR")
            .flatMap(range -> Cidr.parse(range.text()).map(range::holding))
            .stream()
            .toList(),
        system
            .value("Kubelet Version")
            .flatMap(version -> Version.parse(version.text()).map(version::holding)),
        system.value("Container Runtime Version"),
        system.value("Operating System").filter(os -> os.is("windows")).isPresent());
  }

  private static Optional<Port> port(Word word) {
    Matcher port = PORT.matcher(word.text());
    if (!port.matches()) {
      return Optional.empty();
    }
    String name = port.group(1) == null || port.group(1).equals("<unset>") ? "" : port.group(1);
    return Optional.of(
        new Port(
            name,
            Numbers.leading(port.group(2)),
            Port.Transport.named(port.group(3)),
            Optional.empty(),
            word.span()));
  }

  private static Optional<Map<String, String>> labels(Description owner) {
    return owner.field("Labels").map(field -> TableRow.labels(field.whole()));
  }
}
