package dev.whydns.parsers.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.parsers.assembly.Pastes;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostsTest {
  private static final String FAILURE = "dial tcp: lookup db.example on 10.0.0.2:53: no such host";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# FAILURE\n\n```\nnameserver 10.0.0.2\n```\n",
        "## FAILURE\nUbuntu 22.04\n\n```\n$ hostname\nweb\n```\n",
        "起動すると `FAILURE` と出ます\n",
        "```\nnameserver 10.0.0.2\nnameserver 10.0.0.3\nFAILURE\n```\n",
        "```\napiVersion: v1\nkind: Pod\nmetadata: {name: web\nFAILURE\n```\n",
        "```% k exec web -- ./app\nFAILURE\n```\n",
        "$ docker run --rm shop\nFAILURE\n",
        "$ docker run -it shop\nFAILURE\n",
        "$ docker compose up\napi-1  | FAILURE\n",
        "$ docker compose logs api\napi-1  | FAILURE\n",
        "$ lxc exec c1 -- ./app\nFAILURE\n",
        "$ npm run start\nFAILURE\n",
        "$ journalctl -u app | cut -c1-200\nFAILURE\n",
        "$ systemctl status app\nFAILURE\n",
        "$ ./app > out.txt\nFAILURE\n",
        "$ cat names | ./app\nFAILURE\n",
        "$ GODEBUG=netdns=go ./app\nFAILURE\n",
        "$ kubectl apply -f web.yaml\nUnable to connect to the server: FAILURE\n",
        "$ kubectl logs web\nError from server: error dialing backend: FAILURE\n",
        "$ kubectl describe pod web\n"
            + "Name: web\n"
            + "Namespace: default\n"
            + "Status: Pending\n"
            + "Events:\n"
            + "  Warning  Failed  1m  kubelet  FAILURE\n",
        "$ kubectl get issuer le -o yaml\n"
            + "apiVersion: v1\n"
            + "kind: Issuer\n"
            + "status:\n"
            + "  message: 'FAILURE'\n"
      })
  void failureIsSeenWhereverItStands(String post) {
    assertThat(failures(Pastes.read(post.replace("FAILURE", FAILURE)))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Corefile.txt", "hosts", "resolv.conf", "app.yaml", "README.md"})
  void failureIsSeenWhateverItsFileIsCalled(String name) {
    Snapshot snapshot = new SnapshotBuilder().add(Source.of(name, FAILURE + "\n")).build();

    assertThat(failures(snapshot)).hasSize(1);
    assertThat(snapshot.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$ cat /etc/hosts\n# Avoids FAILURE\n10.0.0.9 db.example\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  alert: |\n    FAILURE\n",
        "$ cat /etc/hosts\n10.0.0.9 db\n$ echo 'FAILURE'\nFAILURE\n"
      })
  void fileThatQuotesAFailureShowsNone(String text) {
    assertThat(failures(Pastes.read(text.replace("FAILURE", FAILURE)))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "Once the VPN is off again:, 10.0.0.3",
    "Before the upgrade it was:, 10.0.0.2",
    "Then on the other node:, 10.0.0.2"
  })
  void captionSaysWhichListingCounts(String caption, String server) {
    String post =
        "At first:\n```\nnameserver 10.0.0.2\n```\n"
            + caption
            + "\n```\nnameserver 10.0.0.3\n```\n";

    assertThat(Pastes.resolvConf(Pastes.place(post))).isEqualTo("nameserver " + server + "\n");
  }

  @Test
  void fileWithAnErrorMessageInItIsStillThatFile() {
    String text = "10.0.0.9 cache\n" + FAILURE + "\n";

    Snapshot snapshot = new SnapshotBuilder().add(Source.of("hosts", text)).build();

    assertThat(Pastes.file(snapshot.places().get(0), "/etc/hosts")).isEqualTo(text);
    assertThat(failures(snapshot)).hasSize(1);
  }

  @Test
  void laterListingLeavesTheFailureStanding() {
    String post =
        FAILURE + "\n```\nnameserver 10.0.0.2\n```\nAnd now:\n```\nnameserver 10.0.0.3\n```\n";

    assertThat(failures(Pastes.read(post))).hasSize(1);
  }

  @Test
  void headingIsNoCommand() {
    Snapshot snapshot =
        Pastes.read("# rm /etc/resolv.conf\n\nIt was the advice, and now I get " + FAILURE + "\n");

    assertThat(Pastes.resolvConf(snapshot.places().get(0))).isEqualTo("unknown");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".:53 {\n  errors\n  kubernetes cluster.local {\n    pods insecure\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\nCorefile: |\n.:53 {\nerrors\n}\n",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  dnsPolicy: None\n  ...\n"
      })
  void damagedListingDoesNotOutrankTheFailure(String listing) {
    Snapshot snapshot = Pastes.read(FAILURE + "\n```\n" + listing + "```\n");

    assertThat(snapshot.problems())
        .isNotEmpty()
        .allMatch(problem -> problem.severity() == Severity.WARNING)
        .allMatch(problem -> problem.message().contains("may be cut off"));
  }

  @Test
  void brokenFileThatWasShownWholeIsStillAnError() {
    Snapshot snapshot = Pastes.read(FAILURE + "\n$ cat Corefile\n.:53 {\n  errors\n");

    assertThat(snapshot.problems()).map(Problem::severity).containsExactly(Severity.ERROR);
  }

  @Test
  void fragmentOfACorefileIsNamedAsOne() {
    Source fragment = Source.of("Corefile", "kubernetes cluster.local {\n  pods insecure\n}\n");

    assertThat(new SnapshotBuilder().add(fragment).build().problems())
        .singleElement()
        .matches(problem -> problem.message().contains("fragment of a Corefile"));
  }

  @Test
  void linesThatMerelyShareALengthAreNotJoined() {
    String link =
        "         Protocols: +DefaultRoute +LLMNR -mDNS -DNSOverTLS DNSSEC=no/unsupported\n"
            + "Current DNS Server: 10.0.0.2\n";

    assertThat(
            Pastes.read("$ resolvectl\nLink 2 (eth0)\n" + link + "Link 3 (eth1)\n" + link)
                .problems())
        .isEmpty();
  }

  private static List<String> failures(Snapshot snapshot) {
    return snapshot.places().stream()
        .flatMap(place -> Pastes.symptoms(place).stream())
        .filter(symptom -> symptom.contains("db.example"))
        .toList();
  }
}
