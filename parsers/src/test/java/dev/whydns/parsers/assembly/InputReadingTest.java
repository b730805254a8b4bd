package dev.whydns.parsers.assembly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.whydns.machine.CommandRun;
import dev.whydns.snapshot.InputReading;
import dev.whydns.snapshot.InputReading.Status;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputReadingTest {
  private static final String KNOWN = "$ cat /etc/resolv.conf\nnameserver 10.0.0.2\n";

  @Test
  void proseAroundAPasteLeavesItWhole() {
    String post =
        "# Lookups hang\n\nSeit gestern geht nichts mehr\n\nSteps:\n1. Reboot\n\n```\n"
            + KNOWN
            + "```\nTicket: https://bugs.example.org/1\n";

    assertThat(reading(post).status()).isEqualTo(Status.READ);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$ ethtool -k eth0\nrx-checksumming: on\n",
        "$ ip route | awk '{print $3}'\n10.0.0.1\n",
        "$ iptables-save\niptables-save v1.8.9: Permission denied (you must be root)\n",
        "$ kubectl get svc -o jsonpath={..clusterIP}\n10.96.0.10\n",
        "$ cat /etc/exports.d/dns\nallow 10.0.0.0/8\n",
        "```\nallow 10.0.0.0/8\n```\n",
        "$ cat app.yaml\napiVersion: v1\nkind: [Pod\n",
        "$ cat app.yaml\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"
      })
  void whatIsPassedOverMakesItsSourcePartial(String unread) {
    InputReading reading = reading(KNOWN + unread);

    assertThat(reading.status()).isEqualTo(Status.PARTIAL);
    assertThat(reading.passedOver())
        .singleElement()
        .satisfies(part -> assertThat(part.span().original().line()).isGreaterThan(2));
  }

  @Test
  void refusedSourceIsSkippedWithItsReason() {
    Snapshot snapshot =
        new SnapshotBuilder()
            .add(Source.of("a.txt", KNOWN))
            .add(Source.of("b.png", "PNG\0\0\0\r"))
            .build();

    assertThat(snapshot.inputs())
        .extracting(input -> input.source().name(), InputReading::status)
        .containsExactly(tuple("a.txt", Status.READ), tuple("b.png", Status.SKIPPED));
    assertThat(snapshot.inputs().get(1).passedOver().get(0).note()).contains("binary");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "iptables-save\n",
        "nft list ruleset\n",
        "ip route\n",
        "ss -ulpn\nState Recv-Q Send-Q Local Address:Port Peer Address:Port Process\n",
        "kubectl get networkpolicy -A\nNo resources found\n",
        "kubectl describe networkpolicy\nNo resources found in default namespace.\n",
        "grep ^hosts /etc/nsswitch.conf\n",
        "pgrep -a dnsmasq\n"
      })
  void emptyOutputIsAnAnswer(String session) {
    Snapshot snapshot = Pastes.read("root@web-1:~# " + session + "root@web-1:~#\n");

    assertThat(snapshot.inputs()).map(InputReading::status).containsExactly(Status.READ);
    assertThat(placesThatAnswer(snapshot, session.lines().findFirst().orElseThrow()))
        .containsExactly("web-1");
  }

  @Test
  void outputIsHeldWhereItWasPrintedWhetherOrNotItIsRead() {
    Snapshot snapshot = Pastes.read(KNOWN + "$ kubectl exec web -- ethtool -ki eth0\non\n");

    assertThat(placesThatAnswer(snapshot, "sudo ethtool -ik eth0")).containsExactly("default/web");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$ iptables-save | grep 53\n",
        "$ iptables-save\niptables-save v1.8.9: Permission denied (you must be root)\n",
        "$ iptables-save\n$ sudo iptables -A OUTPUT -j DROP\n",
        "\nThen I was told to run this:\n\niptables-save\n"
      })
  void outputThatIsFilteredDeniedStaleOrMissingIsNotHeld(String session) {
    assertThat(placesThatAnswer(Pastes.read(KNOWN + session), "iptables-save")).isEmpty();
  }

  private static InputReading reading(String paste) {
    List<InputReading> inputs = Pastes.read(paste).inputs();
    assertThat(inputs).hasSize(1);
    return inputs.get(0);
  }

  private static List<String> placesThatAnswer(Snapshot snapshot, String command) {
    return snapshot.shared(CommandRun.class).stream()
        .filter(run -> run.answers(command))
        .map(CommandRun::place)
        .toList();
  }
}
