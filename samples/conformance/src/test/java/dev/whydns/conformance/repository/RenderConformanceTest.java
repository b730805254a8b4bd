package dev.whydns.conformance.repository;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.cli.Main;
import dev.whydns.conformance.Execution;
import dev.whydns.conformance.Programs;
import dev.whydns.conformance.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code check --render} with the real helm and kustomize. */
class RenderConformanceTest {
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
      spec:
        containers: [{name: main, image: web}]
      """;
  private static final String SETTINGS =
      """
        dnsPolicy: None
        dnsConfig:
          nameservers:
          - %s
      """;

  @TempDir private Path top;

  @Test
  void findingsAreOnTheLinesThatWereWritten() throws IOException {
    write("chart/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
    write("chart/values.yaml", "# dns: 127.0.0.1\nreplicas: 1\ndns: 127.0.0.1\n");
    write("chart/templates/pod.yaml", POD + SETTINGS.formatted("{{ .Values.dns }}"));
    write("base/pod.yaml", POD);
    write("base/kustomization.yaml", "resources: [pod.yaml]\n");
    write("a/kustomization.yaml", "resources: [../base]\npatches: [{path: dns.yaml}]\n");
    write("a/dns.yaml", POD + SETTINGS.formatted("127.0.0.53"));
    write("b/kustomization.yaml", "resources: [../base]\n");
    write("broken/kustomization.yaml", "resources: [pod.yaml]\n");
    write("broken/pod.yaml", "kind: Pod\n");

    Execution run = check();

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .contains("chart/values.yaml:3:6", "a/dns.yaml:10:7", "kustomize could not build")
        .doesNotContain("differs from", "were checked in part");
    assertThat(check(top.resolve("a")).out())
        .as("an overlay by itself")
        .contains("container-loopback-nameserver", "a/dns.yaml:10:7", top + "/base/pod.yaml")
        .doesNotContain("left out");
  }

  @Test
  void nothingIsFetchedAndNoPluginRuns() throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server
          .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
          .configureBlocking(false);
      String url = "http://localhost:" + server.socket().getLocalPort();
      write("app/pod.yaml", POD + SETTINGS.formatted("127.0.0.53"));
      write("app/plugin.sh", "#!/bin/sh\ntouch " + top.resolve("ran") + "\n")
          .toFile()
          .setExecutable(true);
      write(
          "app/plugin.yaml",
          """
          apiVersion: example.test/v1
          kind: Plugin
          metadata:
            name: a
            annotations:
              config.kubernetes.io/function: "exec: {path: ./plugin.sh}"
          """);
      write(
          "app/kustomization.yaml",
          """
          namePrefix: built-
          resources: [pod.yaml, "%1$s/a.yaml"]
          patches: [{path: "%1$s/b.yaml"}]
          configMapGenerator: [{name: c, files: ["c=%1$s/c"]}]
          helmCharts: [{name: d, repo: "%1$s"}]
          generators: [plugin.yaml]
          """
              .formatted(url));
      write(
          "chart/Chart.yaml",
          "apiVersion: v2\n"
              + "name: web\n"
              + "version: 1.0.0\n"
              + "dependencies: [{name: db, version: 1.0.0, repository: '"
              + url
              + "'}]\n");
      write("chart/values.schema.json", "{\"$ref\": \"" + url + "/schema.json\"}");
      write("chart/templates/pod.yaml", POD + SETTINGS.formatted("{{ print \"127.0.0.\" 9 }}"));

      Execution run = check();

      assertThat(run.out())
          .contains("built-web", "127.0.0.9", "left out of the build", "not in charts/");
      assertThat(server.accept()).isNull();
      assertThat(top.resolve("ran")).doesNotExist();
    }
  }

  @Test
  void folderWithANameOutsideAsciiIsReadInThePosixLocale() {
    // The shell makes the folder, since this test may be in that locale itself.
    String make =
        "d=$1/r$(printf '\\303\\251')gion; mkdir $d; echo 'nameserver 10.0.0.2:53' >$d/resolv.conf";
    Execution.of("sh", "-c", make, "sh", top.toString()).orThrow();

    assertThat(check().out()).contains("r\u00e9gion/resolv.conf:1:12");
  }

  private Execution check() {
    return check(top);
  }

  private Execution check(Path folder) {
    List<String> command =
        new ArrayList<>(List.of("env", "LC_ALL=C", "PATH=" + Programs.renderers()));
    command.addAll(Sandbox.java(Main.class, "check", "--render", folder.toString()));
    return Execution.of(Duration.ofMinutes(2), "", command);
  }

  private Path write(String path, String text) throws IOException {
    Files.createDirectories(top.resolve(path).getParent());
    return Files.writeString(top.resolve(path), text);
  }
}
