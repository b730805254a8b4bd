package dev.whydns.conformance.repository;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.cli.Main;
import dev.whydns.conformance.Execution;
import dev.whydns.conformance.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code diff} with revisions of a real git repository as its sides. */
class GitDiffConformanceTest {
  @TempDir private Path top;

  @Test
  void revisionsAreComparedWithEachOtherAndWithTheCheckout() throws IOException {
    git("init", "-q");
    Files.writeString(top.resolve(".gitattributes"), "* export-ignore\n");
    Files.writeString(top.resolve(".whydns.yaml"), "exclude: [hosts/old]\n");
    commit("hosts/web/resolv.conf", "nameserver 10.0.0.2\n");
    commit("hosts/web/resolv.conf", "nameserver 10.0.0.3\n");
    commit("hosts/old/resolv.conf", "nameserver 10.0.0.3:53\n");

    Execution rerouted = diff("HEAD~2", "HEAD", "--fail-on", "breaks");
    assertThat(rerouted.status()).isZero();
    assertThat(rerouted.out()).contains("reroutes", "hosts/web/resolv.conf:1");

    Files.writeString(top.resolve("hosts/web/resolv.conf"), "nameserver 10.0.0.3:53\n");
    assertThat(diff("HEAD", "hosts", "--fail-on", "breaks").status()).isEqualTo(1);
    assertThat(diff("HEAD~1:hosts/web/resolv.conf", "HEAD:hosts/web/resolv.conf").status())
        .isZero();
    assertThat(diff("no-such-branch", ".").err()).contains("does not exist, as a path or in git");
  }

  private void commit(String path, String text) throws IOException {
    Files.createDirectories(top.resolve(path).getParent());
    Files.writeString(top.resolve(path), text);
    git("add", "-A");
    git("-c", "user.name=test", "-c", "user.email=test@example.test", "commit", "-qm", path);
  }

  private void git(String... arguments) {
    List<String> command = new ArrayList<>(List.of("git"));
    command.addAll(List.of(arguments));
    inCheckout(command).orThrow();
  }

  private Execution diff(String... arguments) {
    List<String> command = new ArrayList<>(Sandbox.java(Main.class, "diff"));
    command.addAll(List.of(arguments));
    return inCheckout(command);
  }

  private Execution inCheckout(List<String> command) {
    List<String> moved = new ArrayList<>(List.of("env", "-C", top.toString()));
    moved.addAll(command);
    return Execution.of(Duration.ofMinutes(2), "", moved);
  }
}
