package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixCommandTest {
  private static final String TWO_SEARCH_LINES =
      "# ours\nsearch corp.example\nsearch lab.example\nnameserver 10.0.0.2\n";

  @TempDir Path folder;

  @Test
  void printsADiffAndWritesNothing() throws IOException {
    Path file = write("resolv.conf", TWO_SEARCH_LINES);

    Run run = Run.of("fix", file.toString());

    assertThat(run.status()).isEqualTo(Main.FOUND);
    assertThat(run.out()).contains("\n-search corp.example\n", "\n+search ");
    assertThat(file).hasContent(TWO_SEARCH_LINES);
  }

  @Test
  void writeKeepsCommentsModeAndLinks() throws IOException {
    Path file = write("real.conf", TWO_SEARCH_LINES);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-r--"));
    Path link = Files.createSymbolicLink(folder.resolve("resolv.conf"), file);

    Run run = Run.of("fix", "--write", link.toString());

    assertThat(run.status()).isZero();
    assertThat(link).isSymbolicLink();
    assertThat(Files.readAllLines(file))
        .startsWith("# ours")
        .filteredOn(line -> line.startsWith("search"))
        .singleElement()
        .asString()
        .contains("corp.example", "lab.example");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-rw-r--");
    assertThat(Run.of("fix", link.toString()).err()).isEqualTo("Nothing to fix.\n");
  }

  @Test
  void copyThatPowerShellSavedKeepsItsEncodingAndLineEnds() throws IOException {
    String text = "\ufeffnameserver 10.0.0.2\r\noptions %s:2\r\n";
    Path file = Files.writeString(folder.resolve("resolv.conf"), text.formatted("ndot"), UTF_16LE);

    Run.of("fix", "--write", file.toString());

    assertThat(Files.readString(file, UTF_16LE)).isEqualTo(text.formatted("ndots"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void editInsideYamlKeepsIndentationAndLineEnds(String lineEnd) throws IOException {
    String manifest =
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: coredns, namespace: kube-system}
        data:
          Corefile: |
            .:53 {
                hosts { # ours
                    10.0.4.20 db.corp.example
        %s        }
                forward . 10.0.0.2
            }
        """;
    Path file = write("coredns.yaml", manifest.formatted("").replace("\n", lineEnd));

    Run.of("fix", "--write", "--only", "coredns-missing-fallthrough", file.toString());

    assertThat(Files.readString(file))
        .isEqualTo(manifest.formatted("            fallthrough\n").replace("\n", lineEnd));
  }

  @Test
  void addressIsAskedForAndNeverInvented() throws IOException {
    String loop = ". {\n    forward . 127.0.0.1\n    loop\n}\n";
    Path file = write("Corefile", loop);

    Run asking = Run.of("fix", "--write", file.toString());

    assertThat(asking.status()).isEqualTo(Main.FOUND);
    assertThat(asking.err()).contains("--value coredns-forward-loop=ADDRESS");
    assertThat(file).hasContent(loop);

    Run answered =
        Run.of("fix", "--write", "--value", "coredns-forward-loop=10.0.0.2", file.toString());

    assertThat(answered.status()).isZero();
    assertThat(file).hasContent(loop.replace("127.0.0.1", "10.0.0.2"));
  }

  @Test
  void valueThatCuresNothingIsNotWritten() throws IOException {
    String loop = ". {\n    forward . 127.0.0.1\n    loop\n}\n";
    Path file = write("Corefile", loop);

    Run run =
        Run.of("fix", "--write", "--value", "coredns-forward-loop=127.0.0.2", file.toString());

    assertThat(run.status()).isEqualTo(Main.FOUND);
    assertThat(run.err()).contains("not applied, because");
    assertThat(file).hasContent(loop);
  }

  @Test
  void transcriptIsNeverWritten() throws IOException {
    String session = "$ cat /etc/resolv.conf\n" + TWO_SEARCH_LINES;
    Path file = write("node.txt", session);

    Run run = Run.of("fix", "--write", file.toString());

    assertThat(run.status()).isEqualTo(Main.REFUSED);
    assertThat(run.err()).contains("is a transcript");
    assertThat(file).hasContent(session);
  }

  @Test
  void fixThatLowersSecurityIsLeft() {
    Run run = Run.of("fix", "../scenarios/selinux-with-old-docker/broken.txt");

    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("because it lowers security");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void faultThatAFixUncoversDoesNotHoldItBack() throws IOException {
    Path file =
        write("resolv.conf", "nameserver 10.0.0.2\r\nnameserver 10.0.0.3:53\r\nsearch a, b\r\n");

    Run run = Run.of("fix", "--write", file.toString());

    assertThat(run.status()).isZero();
    assertThat(Files.readString(file))
        .isEqualTo("nameserver 10.0.0.2\nnameserver 10.0.0.3\nsearch a, b\n");
  }
}
