package dev.whydns.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.TestExecutionResult.Status.ABORTED;
import static org.junit.platform.engine.TestExecutionResult.Status.FAILED;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.DiagnosisId;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs users' test classes through JUnit, and looks at how their tests end. */
@DnsConfig("src/test/configs/healthy")
class DnsConfigTest {
  @DnsConfig("src/test/configs/healthy")
  static class Healthy implements EveryDnsRule {}

  @DnsConfig("src/test/configs/broken")
  static class Broken implements EveryDnsRule {}

  @DnsConfig("src/test/configs/warned")
  static class Warned implements EveryDnsRule {}

  @DnsConfig("src/test/configs/strict")
  static class Strict implements EveryDnsRule {}

  @DnsConfig("src/test/configs/empty")
  static class Empty implements EveryDnsRule {}

  @DnsConfig("src/test/configs/moved")
  static class Moved implements EveryDnsRule {}

  @DnsConfig(value = "src/test/configs/policy", complete = true)
  static class Complete implements EveryDnsRule {}

  @DnsConfig(
      value = "src/test/configs/healthy",
      mustRun = "coredns-forward-loop",
      rules = Bug.class)
  static class Demanding implements EveryDnsRule {}

  record Bug() implements Rule {
    @Override
    public DiagnosisId id() {
      return DiagnosisId.of("own-rule");
    }

    @Override
    public Stream<Diagnosis> check(Context context) {
      throw new IllegalStateException("a bug");
    }
  }

  /** Returns the message of each test or factory that ended so, by its name. */
  private static Map<String, String> ended(TestExecutionResult.Status status, Class<?> tests) {
    Map<String, String> messages = new TreeMap<>();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(tests))
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .build(),
            new TestExecutionListener() {
              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() == status) {
                  messages.put(
                      test.getDisplayName(),
                      result.getThrowable().map(Throwable::getMessage).orElse(""));
                }
              }
            });
    return messages;
  }

  @Test
  void rulePassesOnlyIfItHadItsInput() {
    assertThat(ended(FAILED, Healthy.class)).isEmpty();
    assertThat(ended(SUCCESSFUL, Healthy.class)).containsKeys("input", "resolv-no-nameserver");
    assertThat(ended(ABORTED, Healthy.class)).containsKey("coredns-forward-loop");
  }

  @Test
  void faultFailsTheTestOfItsRule() {
    assertThat(ended(FAILED, Broken.class).get("resolv-invalid-nameserver").lines().findFirst())
        .hasValueSatisfying(line -> assertThat(line).contains("resolv.conf:1:12", "10.0.0.2:53"));
  }

  @Test
  void projectFileDecidesWhatFailsAndWhatRuns() {
    assertThat(ended(FAILED, Warned.class)).isEmpty();
    assertThat(ended(ABORTED, Warned.class).get("resolv-search-overridden")).contains("a.example");
    assertThat(ended(FAILED, Strict.class)).containsOnlyKeys("resolv-search-overridden");
    assertThat(ended(SUCCESSFUL, Strict.class)).doesNotContainKey("resolv-option-ignored");
  }

  @Test
  void nothingToCheckIsAFailure() {
    assertThat(ended(FAILED, Empty.class)).containsOnlyKeys("input");
    assertThat(ended(FAILED, Moved.class).values()).singleElement().asString().contains("moved");
  }

  @Test
  void manifestsCanBeSaidToBeComplete() {
    assertThat(ended(FAILED, Complete.class)).containsOnlyKeys("network-policy-blocks-dns");
  }

  @Test
  void ruleThatMustRunOrThatCrashesFails() {
    assertThat(ended(FAILED, Demanding.class)).containsOnlyKeys("coredns-forward-loop", "own-rule");
  }

  @Nested
  class Parameters {
    @Test
    void areThoseOfTheEnclosingClass(Snapshot snapshot, Report report) {
      assertThat(report.snapshot()).isSameAs(snapshot);
      assertThat(snapshot.sourcesRead())
          .map(Source::name)
          .containsExactly("src/test/configs/healthy/resolv.conf");
    }
  }
}
