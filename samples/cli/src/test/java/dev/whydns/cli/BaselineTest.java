package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BaselineTest {
  private static final String LOOPBACK = "dnsPolicy: None\n  dnsConfig: {nameservers: [127.0.0.1]}";
  private static final String POLICY =
      """
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: closed, namespace: shop}
      spec:
        podSelector: {matchLabels: {closed: "yes"}}
        policyTypes: [Egress]
      """;

  @TempDir private Path top;

  @ParameterizedTest
  @ValueSource(
      strings = {
        LOOPBACK,
        "# closed",
        "dnsPolicy: Cluster",
        "dnsConfig: {nameservers: [10.0.0.1, 10.0.0.2, 10.0.0.3]}"
      })
  void podThatBreaksAsAnAcceptedOneDidIsNew(String fault) throws IOException {
    Files.writeString(top.resolve("policy.yaml"), POLICY);
    pod("batch", fault);
    pod("web", "");
    accept(check("--format=baseline").out());
    assertThat(checkAgainstBaseline().status()).isZero();

    pod("web", fault);

    Run run = checkAgainstBaseline();
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).containsPattern("shop/web|web/pod.yaml:");
  }

  @Test
  void mendingThePodThatAFindingNamedLeavesTheOthersAccepted() throws IOException {
    pod("batch", LOOPBACK);
    pod("web", LOOPBACK);
    accept(check("--format=baseline").out());

    pod("batch", "");

    assertThat(checkAgainstBaseline().status()).isZero();
  }

  @Test
  void acceptedWarningDoesNotHideTheErrorThatItBecomes() throws IOException {
    pod("web", LOOPBACK.replace("]", ", 10.0.0.2]"));
    accept(check("--format=baseline").out());

    pod("web", LOOPBACK);

    assertThat(checkAgainstBaseline().status()).isEqualTo(1);
  }

  @Test
  void firstVersionStillAcceptsEveryPodOfAFindingAndAsksToBeWrittenAgain() throws IOException {
    pod("batch", LOOPBACK);
    pod("web", LOOPBACK);
    accept("whydns baseline 1\ncontainer-loopback-nameserver|shop/batch|127.0.0.1\n");

    Run run = checkAgainstBaseline();

    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("write it again");
  }

  @Test
  void baselineThatIsWrittenAgainKeepsWhatTheProjectsOwnAccepted() throws IOException {
    pod("web", LOOPBACK);
    String first = check("--format=baseline").out();
    accept(first);
    Files.writeString(top.resolve(".whydns.yaml"), "baseline: accepted\n");

    assertThat(check("--format=baseline").out()).isEqualTo(first).contains("shop/web");
    accept("");
    assertThat(check("--format=baseline").out()).as("redirected to that file").isEqualTo(first);
  }

  private void pod(String name, String setting) throws IOException {
    Files.writeString(
        Files.createDirectories(top.resolve(name)).resolve("pod.yaml"),
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s, namespace: shop, labels: {closed: "%s"}}
        spec:
          containers: [{name: main, image: shop}]
          %s
        """
            .formatted(name, setting.contains("closed") ? "yes" : "no", setting));
  }

  private void accept(String baseline) throws IOException {
    Files.writeString(top.resolve("accepted"), baseline);
  }

  private Run checkAgainstBaseline() {
    return check("--baseline=" + top.resolve("accepted"));
  }

  private Run check(String option) {
    return Run.of("check", "--complete", "--fail-on=warning", option, top.toString());
  }
}
