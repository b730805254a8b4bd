package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.text.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The far side is a stand-in that keeps each script without running it, and replies in turn. */
@DisabledOnOs(OS.WINDOWS)
class DoctorCommandTest {
  private static final String FILES =
      """
      root@web:~# cat /etc/resolv.conf
      nameserver 10.0.0.2
      root@web:~# cat /etc/hosts
      127.0.0.1 localhost web
      """;
  private static final String TIMED_OUT =
      """
      root@web:~# dig @10.0.0.2 www.example.com
      ;; connection timed out; no servers could be reached
      """;

  @TempDir private Path folder;

  private String replying(String... replies) throws IOException {
    for (int turn = 0; turn < replies.length; turn++) {
      Files.writeString(folder.resolve("reply" + turn), replies[turn]);
    }
    Files.writeString(
        folder.resolve("via"),
        """
        cd "$(dirname "$0")"
        turn=0
        while [ -f script$turn ]; do turn=$((turn + 1)); done
        cat >script$turn
        [ ! -f reply$turn ] || cat reply$turn
        """);
    return "sh " + Printable.shellWord(folder.resolve("via").toString());
  }

  private List<String> followUps() throws IOException {
    StringBuilder scripts = new StringBuilder();
    for (int turn = 1; Files.exists(folder.resolve("script" + turn)); turn++) {
      scripts.append(Files.readString(folder.resolve("script" + turn)));
    }
    return scripts.toString().lines().filter(line -> line.startsWith("follow_up ")).toList();
  }

  @Test
  void causeThatCollectingShowsNeedsNoMoreCommands() throws IOException {
    String via =
        replying(
            FILES
                + """
                root@web:~# cat /etc/nsswitch.conf
                hosts: files
                root@web:~# getent ahosts db.corp.test
                root@web:~# true
                """);

    Run run = Run.of("doctor", "db.corp.test", "--via", via, "--format", "json");

    assertThat(run.status()).isEqualTo(Main.FOUND);
    assertThat(run.json().at("/diagnoses/0/id").asText()).isEqualTo("nss-dns-never-asked");
    assertThat(Files.readString(folder.resolve("script0"))).endsWith("\nmain db.corp.test\n");
    assertThat(followUps()).isEmpty();
  }

  @Test
  void whatTheReportAsksForIsRunOnceAndSaved() throws IOException {
    String routes = "root@web:~# ip route show table all\ndefault via 10.0.0.1 dev eth0\n";
    String via = replying(FILES + TIMED_OUT, routes);
    Path saved = folder.resolve("saved.txt");

    Run run = Run.of("doctor", "www.example.com", "--via", via, "--save", saved.toString());

    assertThat(followUps()).contains("follow_up ip route show table all").doesNotHaveDuplicates();
    assertThat(run.err()).contains("running ip route show table all").doesNotContain("root would");
    assertThat(saved).hasContent(FILES + TIMED_OUT + routes);
    assertThat(run.out()).isEqualTo(Run.of("check", saved.toString()).out());
    assertThat(run.status()).isEqualTo(Main.FOUND);
  }

  @Test
  void publicResolverIsSuggestedAndNotAsked() throws IOException {
    String via =
        replying(
            FILES
                + """
                root@web:~# host shop.example.com
                Host shop.example.com not found: 2(SERVFAIL)
                """);

    Run run = Run.of("doctor", "shop.example.com", "--via", via, "--format", "json");

    assertThat(run.json().at("/unexplained/0/suspects").findValuesAsText("command"))
        .anyMatch(command -> command.startsWith("dig @") && !command.contains("10.0.0.2"));
    assertThat(followUps()).noneMatch(command -> command.contains("@"));
  }

  @Test
  void hostIsCollectedWithoutLookupsAndComesFirst() throws IOException {
    String host = "root@node:~# cat /etc/resolv.conf\nnameserver 10.0.0.9\n";
    String via = replying(FILES, host);
    Path saved = folder.resolve("saved.txt");

    Run.of("doctor", "db.corp.test", "--via", via, "--host-via", via, "--save", saved.toString());

    assertThat(Files.readString(folder.resolve("script0"))).endsWith("\nmain db.corp.test\n");
    assertThat(Files.readString(folder.resolve("script1"))).endsWith("\nmain\n");
    assertThat(saved).hasContent(host + FILES);
  }

  @Test
  void withoutNamesNothingIsLookedUp() throws IOException {
    Run run = Run.of("doctor", "--via", replying(FILES + TIMED_OUT));

    assertThat(Files.readString(folder.resolve("script0"))).endsWith("\nmain\n");
    assertThat(followUps()).isNotEmpty().noneMatch(command -> command.contains("example"));
    assertThat(run.err()).contains("no lookup was made");
  }

  @Test
  void ordinaryUserIsToldWhatRootWouldAdd() throws IOException {
    Run run = Run.of("doctor", "--via", replying(FILES.replace("root@web:~#", "user@web:~$")));

    assertThat(run.status()).isEqualTo(Main.CLEAN);
    assertThat(run.err()).contains("root would add the firewall's rules", " sudo'");
  }

  @Test
  void nameThatIsNoneIsRefusedBeforeAnythingRuns() throws IOException {
    Run run = Run.of("doctor", "db;id", "--via", replying(FILES));

    assertThat(run.status()).isEqualTo(Main.REFUSED);
    assertThat(run.err()).contains("is not a host name");
    assertThat(folder.resolve("script0")).doesNotExist();
  }

  @Test
  void wayInThatBreaksOffGivesNoReport() throws IOException {
    Run run = Run.of("doctor", "--via", replying(FILES) + "; echo lost >&2; exit 255; :");

    assertThat(run.status()).isEqualTo(Main.REFUSED);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("lost", "ended with status 255");
  }

  @Test
  void wayInThatDropsTheScriptIsNamed() {
    Run run = Run.of("doctor", "--via", "true");

    assertThat(run.status()).isEqualTo(Main.REFUSED);
    assertThat(run.err()).contains("must pass standard input on");
  }

  @Test
  void onlyAPlainExecLetsItsToolRunHere() {
    assertThat(new WayIn("kubectl exec -i -n shop web --").isThrough("kubectl")).isTrue();
    assertThat(new WayIn("kubectl --context prod exec -i web --").isThrough("kubectl")).isFalse();
    assertThat(new WayIn("ssh node docker exec -i app").isThrough("docker")).isFalse();
  }

  @Test
  void bareCommandPointsToDoctor() {
    assertThat(Run.of().err()).contains("whydns doctor NAME");
  }
}
