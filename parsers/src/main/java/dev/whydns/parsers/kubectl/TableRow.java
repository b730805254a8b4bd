package dev.whydns.parsers.kubectl;

import dev.whydns.kubernetes.ClusterNode;
import dev.whydns.kubernetes.ClusterObject;
import dev.whydns.kubernetes.Endpoints;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Namespace;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodStatus;
import dev.whydns.kubernetes.Port;
import dev.whydns.kubernetes.Service;
import dev.whydns.kubernetes.Workload;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.cluster.ObjectReader;
import dev.whydns.source.Located;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A row of a {@code kubectl get} table. Cells are found by their shape and not by their column,
 * because a paste may lose the header or the alignment.
 *
 * @param cells what follows the name
 */
record TableRow(Metadata metadata, List<Word> cells) {
  static final Pattern READY = Pattern.compile("\\d{1,4}/\\d{1,4}");
  private static final Pattern AGE =
      Pattern.compile("(?:\\d{1,5}[smhdy]){1,2}|<invalid>|<unknown>");
  private static final Pattern SERVICE_PORT =
      Pattern.compile("(\\d{1,5})(?::\\d{1,5})?/(TCP|UDP|SCTP)");

  Optional<ClusterObject> read(boolean labelsShown) {
    if (cells.isEmpty()) {
      return Optional.empty();
    }
    return switch (metadata.kind()) {
      case "Pod" -> pod(labelsShown);
      case "Deployment" -> deployment();
      case "Service" -> service();
      case "Endpoints" -> endpoints(metadata, cells).map(ClusterObject.class::cast);
      case "EndpointSlice" -> slice();
      case "Node" -> node();
      case "Namespace" ->
          cell(0)
              .filter(state -> state.is("Active") || state.is("Terminating"))
              .map(state -> new Namespace(metadata));
      default -> Optional.empty();
    };
  }

  private Optional<ClusterObject> pod(boolean labelsShown) {
    Word ready = cells.get(0);
    if (cells.size() < 2
        || !READY.matcher(ready.text()).matches()
        || !Character.isUpperCase(cells.get(1).text().charAt(0))) {
      return Optional.empty();
    }
    int age =
        IntStream.range(3, cells.size())
            .filter(at -> AGE.matcher(cells.get(at).text()).matches())
            .findFirst()
            .orElse(cells.size());
    String[] counts = ready.text().split("/", 2);
    PodStatus status =
        new PodStatus(
            addresses(cell(age + 1)),
            cell(age + 2)
                .filter(node -> !node.text().startsWith("<") && !node.text().contains("=")),
            cell(1),
            Optional.of(ready.holding(counts[0].equals(counts[1]) && !ready.is("0/0"))));
    return Optional.of(
        new Workload(
            metadata,
            labelsShown ? Optional.of(labels(cells.get(cells.size() - 1))) : Optional.empty(),
            Optional.empty(),
            status,
            Optional.empty()));
  }

  /** Only a DNS server's row says anything of use: that it was scaled to nothing. */
  private Optional<ClusterObject> deployment() {
    return cell(0)
        .filter(
            ready -> Pod.hasDnsServerName(metadata.name()) && READY.matcher(ready.text()).matches())
        .map(
            ready ->
                new Workload(
                    metadata,
                    Optional.empty(),
                    Optional.empty(),
                    PodStatus.UNKNOWN,
                    Optional.of(ready.holding(Numbers.leading(ready.text().split("/", 2)[1])))));
  }

  private Optional<ClusterObject> service() {
    // The TYPE column came with kubectl 1.8.
    int at = cells.get(0).text().matches("ClusterIP|NodePort|LoadBalancer|ExternalName") ? 1 : 0;
    boolean headless = cell(at).filter(address -> address.is("None")).isPresent();
    if (at == 0 && !headless && addresses(cell(0)).isEmpty()) {
      return Optional.empty();
    }
    List<Port> ports = new ArrayList<>();
    for (Word item : cell(at + 2).map(cell -> cell.span().split(",")).orElse(List.of())) {
      Matcher port = SERVICE_PORT.matcher(item.text());
      if (port.matches()) {
        ports.add(
            new Port(
                "",
                Numbers.leading(port.group(1)),
                Port.Transport.named(port.group(2)),
                Optional.empty(),
                item.span()));
      }
    }
    return Optional.of(
        new Service(
            metadata,
            addresses(cell(at)),
            headless,
            cell(2).filter(name -> cells.get(0).is("ExternalName")),
            List.copyOf(ports),
            cell(at + 4)
                .filter(cell -> cell.text().contains("=") && metadata.labels().isEmpty())
                .map(cell -> cell.holding(labels(cell))),
            false,
            Optional.empty(),
            false));
  }

  /**
   * Reads {@code 10.0.0.1:53,10.0.0.2:53 + 4 more...} or {@code <none>}. A row with only an age has
   * no ready address.
   */
  static Optional<Endpoints> endpoints(Metadata metadata, List<Word> cells) {
    List<Endpoints.Subset> subsets = new ArrayList<>();
    Word first = cells.get(0);
    for (Word item : first.span().split(",")) {
      Endpoint.parse(item.text(), 0)
          .ifPresent(
              endpoint ->
                  subsets.add(
                      new Endpoints.Subset(
                          List.of(ready(item.holding(endpoint.address()))),
                          List.of(
                              new Port(
                                  "",
                                  endpoint.port(),
                                  Port.Transport.TCP,
                                  Optional.empty(),
                                  item.span())),
                          false)));
    }
    if (subsets.isEmpty() && !first.is("<none>") && !AGE.matcher(first.text()).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new Endpoints(
            metadata,
            metadata.name(),
            List.copyOf(subsets),
            cells.stream().noneMatch(cell -> cell.is("+"))));
  }

  private Optional<ClusterObject> slice() {
    if (cells.size() < 3 || !cells.get(0).text().startsWith("IPv")) {
      return Optional.empty();
    }
    List<Endpoints.Address> addresses =
        cells.stream()
            .flatMap(cell -> addresses(Optional.of(cell)).stream())
            .map(TableRow::ready)
            .toList();
    List<Port> ports =
        cells.get(1).span().split(",").stream()
            .map(
                port ->
                    new Port(
                        "",
                        Numbers.leading(port.text()),
                        Port.Transport.TCP,
                        Optional.empty(),
                        port.span()))
            .toList();
    boolean none = cells.get(2).is("<unset>") || cells.get(2).is("<none>");
    return Optional.of(
        new Endpoints(
            metadata,
            ObjectReader.serviceOfSlice(metadata.name()),
            List.of(new Endpoints.Subset(addresses, ports, false)),
            cells.stream().noneMatch(cell -> cell.is("+")) && (none || !addresses.isEmpty())));
  }

  private Optional<ClusterObject> node() {
    if (!cells.get(0).text().matches("(?:Ready|NotReady|Unknown)\\S*")) {
      return Optional.empty();
    }
    return Optional.of(
        new ClusterNode(
            metadata,
            cells.stream().flatMap(cell -> addresses(Optional.of(cell)).stream()).toList(),
            List.of(),
            cells.stream()
                .filter(cell -> cell.text().startsWith("v1."))
                .flatMap(cell -> Version.parse(cell.text()).map(cell::holding).stream())
                .findFirst(),
            cells.stream().filter(cell -> cell.text().contains("://")).findFirst(),
            cells.stream().anyMatch(cell -> cell.is("Windows"))));
  }

  static Endpoints.Address ready(Located<IpAddress> address) {
    return new Endpoints.Address(address, true);
  }

  /** Reads {@code a=b,c=d}. */
  static Map<String, String> labels(Word cell) {
    Map<String, String> labels = new TreeMap<>();
    cell.span().split(", \t\r\n").stream()
        .map(pair -> pair.text().split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> labels.put(pair[0], pair[1]));
    return Collections.unmodifiableMap(labels);
  }

  static List<Located<IpAddress>> addresses(Optional<Word> cell) {
    return cell.stream()
        .flatMap(list -> list.span().split(",").stream())
        .flatMap(item -> IpAddress.parse(item.text()).map(item::holding).stream())
        .toList();
  }

  private Optional<Word> cell(int index) {
    return index < cells.size() ? Optional.of(cells.get(index)) : Optional.empty();
  }
}
