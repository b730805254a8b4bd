package dev.whydns.parsers.docker;

import dev.whydns.docker.ContainerRuntime;
import dev.whydns.docker.DockerContainer;
import dev.whydns.docker.DockerDaemon;
import dev.whydns.docker.DockerDns;
import dev.whydns.docker.Selinux;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.SocketTable;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.cluster.ClusterDraft;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Docker's daemon.json, version and containers, and the state of SELinux. */
public final class DockerInputs implements InputFamily {
  private static final FilePath DAEMON_JSON = FilePath.of("/etc/docker/daemon.json");
  private static final Pattern DAEMON_KEY =
      Pattern.compile(
          "\\s*+\\{[^{}]{0,2000}?\"(?:dns|dns-search|dns-opts|bip|exec-opts|log-driver)\"\\s*+:\\s*+[\\[\"]");
  private static final Pattern VERSION =
      Pattern.compile(
          "\\s*+(?:Docker version|Server Version:|Server"
              + " version:|Version:)\\s++(\\d[^\\s,]{0,40})");
  private static final Pattern SELINUX =
      Pattern.compile("\\s*+SELinux status:\\s++(enabled|disabled)");

  @Override
  public List<FileFormat> formats() {
    return List.of(
        new FileFormat(
            "docker-daemon",
            path -> path.fileName().equals("daemon.json"),
            text ->
                DAEMON_KEY.matcher(text.text()).lookingAt() && !text.text().contains("cniVersion"),
            name -> Optional.of(DAEMON_JSON),
            DockerInputs::readDaemon));
  }

  private static Parsed<?> readDaemon(
      Source text, FilePath path, PlaceDraft place, SnapshotDraft snapshot) {
    List<YamlNode> roots = snapshot.accept(YamlParser.parse(text, snapshot.limits()));
    ClusterDraft.of(snapshot).read(roots, Metadata.DEFAULT_NAMESPACE, place);
    if (roots.isEmpty()) {
      return new Parsed<>(new DockerDaemon(DockerDns.NONE, false), List.of());
    }
    YamlNode root = roots.get(0);
    List<Problem> problems = new ArrayList<>();
    Stream.of("dns", "dns-search", "dns-opts")
        .forEach(
            key ->
                root.get(key)
                    .word()
                    .filter(value -> !Placeholders.isIn(value.text()))
                    .ifPresent(
                        value ->
                            problems.add(
                                Problem.error(
                                    value.span(),
                                    "Docker does not start: " + key + " must be a list"))));
    root.get("dns").words().stream()
        .filter(
            server ->
                IpAddress.parseScoped(server.text()).isEmpty() && !Placeholders.isIn(server.text()))
        .forEach(
            server ->
                problems.add(
                    Problem.error(
                        server.span(),
                        "Docker does not start: "
                            + Prose.quote(server)
                            + " is not an IP address")));
    return new Parsed<>(
        new DockerDaemon(
            new DockerDns(
                root.get("dns").words(),
                root.get("dns-search").words(),
                root.get("dns-opts").words()),
            root.get("ipv6").isTrue()),
        problems);
  }

  @Override
  public boolean readCommand(Invocation invocation, SnapshotDraft snapshot) {
    PlaceDraft place = invocation.place();

    if (invocation.runs("getenforce")) {
      invocation.output().whole().words().stream()
          .limit(1)
          .filter(word -> word.text().matches("Enforcing|Permissive|Disabled"))
          .forEach(word -> place.observe(new Selinux(!word.is("Disabled"), word.span())));
      return true;
    }
    if (invocation.runs("sestatus")) {
      readText(invocation.output(), place, snapshot);
      return true;
    }
    return invocation.runs("docker") && docker(invocation, snapshot);
  }

  private static boolean docker(Invocation invocation, SnapshotDraft snapshot) {
    String verb =
        invocation.args().stream()
            .filter(word -> !word.equals("container") && !word.equals("system"))
            .findFirst()
            .orElse("");
    switch (verb) {
      case "version", "--version", "-v", "info" -> version(invocation.output(), invocation.place());
      case "inspect" ->
          items(invocation, snapshot)
              .forEach(item -> ContainerReader.inspected(item, invocation, snapshot));
      case "run", "create" -> {
        if (invocation.place().kind() == Place.Kind.CONTAINER) {
          ContainerReader.record(ContainerReader.started(invocation), invocation.place());
        }
      }
      case "network" -> {
        // Which networks a container is on afterwards is for a later inspection to show.
        if (invocation.args().contains("connect") || invocation.args().contains("disconnect")) {
          snapshot
              .find(invocation.args().get(invocation.args().size() - 1))
              .ifPresent(
                  container -> {
                    container.forget(DockerContainer.class);
                    container.changed();
                  });
        }
        return invocation.args().contains("inspect")
            && ContainerReader.networks(items(invocation, snapshot), invocation, snapshot);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private static List<YamlNode> items(Invocation inspect, SnapshotDraft snapshot) {
    return YamlParser.parse(inspect.output(), snapshot.limits()).value().stream()
        .flatMap(root -> root.items().stream())
        .toList();
  }

  /** The server's version counts, and the client's only when no other is shown. */
  private static void version(Source output, PlaceDraft place) {
    if (output.text().toLowerCase(Locale.ROOT).contains("podman")
        || output.text().contains("buildahVersion")) {
      return;
    }
    boolean serverShown = output.text().contains("Server Version:");
    boolean wanted = true;
    for (Span line : output.lines()) {
      wanted |= line.text().startsWith("Server");
      Matcher found = VERSION.matcher(line.text());
      if (found.lookingAt() && (serverShown ? line.text().contains("Server Version:") : wanted)) {
        Version.parse(found.group(1))
            .ifPresent(
                version ->
                    place.observe(
                        new ContainerRuntime(
                            ContainerRuntime.DOCKER,
                            version,
                            line.part(found.start(1), found.end(1)))));
        wanted = false;
      }
      // Docker lists this among its security options only when it labels containers.
      if (line.trim().text().equals("selinux") && place.latest(Selinux.class).isEmpty()) {
        place.observe(new Selinux(true, line.trim()));
      }
    }
  }

  /** aardvark-dns binds the host's end of each bridge, which shows those addresses to be its. */
  @Override
  public void finish(SnapshotDraft snapshot) {
    for (PlaceDraft host : snapshot.nodes()) {
      List<AddressTable.Entry> bound =
          host.latest(SocketTable.class).stream()
              .flatMap(table -> table.listeners().stream())
              .filter(socket -> socket.process().equals(Optional.of("aardvark-dns")))
              .map(
                  socket ->
                      new AddressTable.Entry(
                          Optional.empty(),
                          socket.local().address(),
                          socket.local().address().isV6() ? 64 : 24,
                          socket.span()))
              .toList();
      if (!bound.isEmpty() && host.all(AddressTable.class).isEmpty()) {
        host.observe(new AddressTable(bound, false));
      }
    }
  }

  @Override
  public boolean readText(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    boolean read = false;
    for (Span line :
        text.text().contains("SELinux status:") || text.text().contains("Docker version ")
            ? text.lines()
            : List.<Span>of()) {
      Matcher selinux = SELINUX.matcher(line.text());
      if (selinux.lookingAt()) {
        place.observe(new Selinux(selinux.group(1).equals("enabled"), line.trim()));
        read = true;
      } else if (line.trim().text().startsWith("Docker version ")) {
        version(text.nested(text.name()).copy(line.start(), line.end()).build(), place);
        read = true;
      }
    }
    return read;
  }
}
