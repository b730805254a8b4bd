package dev.whydns;

import static dev.whydns.testing.Checks.alarms;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.whydns.diagnosis.Baseline;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.testing.Checks;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckerTest {
  private static final String OVERRIDDEN = "resolv-search-overridden";
  private static final String IGNORED = "resolv-option-ignored";
  private static final String CONF =
      """
      nameserver 192.0.2.1
      search corp.example
      search home.example
      options rotat
      """;

  private static Report check(Checker checker, String conf) {
    return checker.check(WhyDns.read(Source.of("resolv.conf", conf)));
  }

  private static Report check(String conf) {
    return check(WhyDns.checker(), conf);
  }

  @Test
  void rulesCanBeSelected() {
    assertThat(alarms(check(CONF))).containsExactly(OVERRIDDEN, IGNORED);
    assertThat(alarms(check(WhyDns.checker().only(IGNORED), CONF))).containsExactly(IGNORED);
    assertThat(alarms(check(WhyDns.checker().without(IGNORED), CONF))).containsExactly(OVERRIDDEN);
  }

  @Test
  void skippedFindingDoesNotComeBackAsAProblem() {
    Report report = check(WhyDns.checker().without(IGNORED, OVERRIDDEN), CONF);

    assertThat(report.failsAt(Severity.INFO)).isFalse();
    assertThat(report.silenced()).hasSize(2);
  }

  @Test
  void misspeltIdIsRefused() {
    assertThatThrownBy(() -> WhyDns.checker().without("resolv-option-ignord"))
        .hasMessage(
            "no rule is called 'resolv-option-ignord' (did you mean 'resolv-option-ignored'?)");
  }

  @Test
  void severityCanBeRaisedAndLowered() {
    Report raised = check(WhyDns.checker().withSeverity(IGNORED, Severity.ERROR), CONF);
    Report lowered =
        check(WhyDns.checker().withSeverity(IGNORED, Severity.INFO).without(OVERRIDDEN), CONF);

    assertThat(alarms(raised)).containsExactly(IGNORED, OVERRIDDEN);
    assertThat(raised.hasErrors()).isTrue();
    assertThat(lowered.failsAt(Severity.WARNING)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# whydns-ignore resolv-search-overridden: DHCP adds the second line\n",
        "; whydns-ignore: resolv-search-overridden DHCP adds the second line\r\n\n# more\n"
      })
  void commentSilencesTheFindingUnderIt(String comment) {
    Report report = check(CONF.replace("search corp", comment + "search corp"));

    assertThat(alarms(report)).containsExactly(IGNORED);
  }

  @Test
  void commentWorksInsideAConfigMap() {
    String manifest =
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: coredns, namespace: kube-system}
        data:
          Corefile: |
            .:53 {
                # whydns-ignore coredns-forward-loop: the test cluster runs it on purpose
                forward . 127.0.0.1
            }
        """;

    Report report = WhyDns.check(Source.of("coredns.yaml", manifest));

    assertThat(alarms(report)).isEmpty();
    assertThat(report.silenced())
        .extracting(finding -> finding.id().text())
        .containsExactly("coredns-forward-loop");
  }

  @Test
  void commentInAPastedFileIsNoRootPrompt() {
    String paste =
        "# cat /etc/resolv.conf\n"
            + CONF.replace("search corp", "# whydns-ignore " + OVERRIDDEN + ": known\nsearch corp");

    assertThat(alarms(Checks.check(paste))).containsExactly(IGNORED);
  }

  @Test
  void unusedCommentIsReportedUnlessItsRuleIsSkipped() {
    String conf = "# whydns-ignore " + OVERRIDDEN + ": known\nnameserver 192.0.2.1\n";

    assertThat(alarms(check(conf))).containsExactly("unused-suppression");
    assertThat(alarms(check(WhyDns.checker().without(OVERRIDDEN), conf))).isEmpty();
  }

  @Test
  void commentWithNoReasonSilencesNothing() {
    Report report =
        check(CONF.replace("search corp", "# whydns-ignore " + OVERRIDDEN + ":\nsearch corp"));

    assertThat(alarms(report)).contains(OVERRIDDEN);
    assertThat(report.problems())
        .anyMatch(problem -> problem.message().contains("needs an id and a reason"));
  }

  @Test
  void trailingCommentSilencesNothing() {
    Report report =
        check(
            CONF.replace("corp.example", "corp.example # whydns-ignore " + OVERRIDDEN + ": known"));

    assertThat(alarms(report)).contains(OVERRIDDEN);
    assertThat(report.problems())
        .anyMatch(problem -> problem.message().contains("a line of its own"));
  }

  @Test
  void baselineSurvivesMovedLinesAndLetsNewFaultsThrough() {
    Checker checker =
        WhyDns.checker().withBaseline(Baseline.parse(Baseline.of(check(CONF)).text()));
    String moved = "# moved\noptions rotat\n\n" + CONF.replace("options rotat\n", "");

    assertThat(check(checker, moved).failsAt(Severity.WARNING)).isFalse();
    assertThat(alarms(check(checker, moved + "nameserver dns.example\n")))
        .containsExactly("resolv-invalid-nameserver");
  }

  @Test
  void baselineOfTheFirstFormatOpensHoweverItWasSaved() {
    String stored =
        "\ufeffwhydns baseline 1\r\n\r\n# ours\r\nresolv-search-overridden|host|corp.example \r\n";

    assertThat(alarms(check(WhyDns.checker().withBaseline(Baseline.parse(stored)), CONF)))
        .containsExactly(IGNORED);
  }

  @Test
  void otherTextIsNoBaseline() {
    assertThatThrownBy(() -> Baseline.parse(CONF)).hasMessageContaining("starts with the line");
    assertThatThrownBy(() -> Baseline.parse("whydns baseline 3\n"))
        .hasMessageContaining("this release reads 1");
  }

  @Test
  void baselineNeverAcceptsAnUnreadSource() {
    Snapshot snapshot = WhyDns.read(Source.of("notes", "\0\1\2"));
    Baseline baseline = Baseline.of(WhyDns.check(snapshot));

    assertThat(WhyDns.checker().withBaseline(baseline).check(snapshot).hasErrors()).isTrue();
  }

  @Test
  void ownRuleJoinsTheSelectionUnlessItsIdIsTaken() {
    Rule own = Rule.of("own", context -> Stream.empty());
    Checker checker = WhyDns.checker().with(own).only("own", IGNORED);

    assertThat(checker.rules())
        .extracting(rule -> rule.id().text())
        .containsExactly(IGNORED, "own");
    assertThat(checker).hasToString("Checker with 2 rules");
    assertThatThrownBy(() -> checker.with(own)).hasMessage("there is a rule called own already");
  }
}
