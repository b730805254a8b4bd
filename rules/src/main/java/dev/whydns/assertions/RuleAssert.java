package dev.whydns.assertions;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.diagnosis.Rule;
import dev.whydns.render.TextRenderer;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import java.util.List;
import org.assertj.core.api.AbstractAssert;

/**
 * Tests one rule on inline text.
 *
 * <pre>{@code
 * assertThat(rule).on("resolv.conf", "nameserver 8.8.8.8\n").hasOnly("public-resolver").atLine(1);
 * }</pre>
 */
@SuppressWarnings("exports") // AssertJ is optional, so it cannot be passed on.
public final class RuleAssert extends AbstractAssert<RuleAssert, Rule> {
  RuleAssert(Rule rule) {
    super(rule, RuleAssert.class);
    isNotNull();
  }

  /**
   * Runs the rule alone on a file or transcript. Fails if the text cannot be read, or the rule
   * throws.
   */
  public ReportAssert on(String name, String text) {
    Report report = WhyDns.check(WhyDns.read(Source.of(name, text)), List.of(actual));
    if (!report.crashes().isEmpty()) {
      throw new AssertionError(
          "The rule " + actual.id() + " threw", report.crashes().get(0).cause());
    }
    Expectation.check(
        info,
        name + " to be read",
        Expectation.unless(
            !report.snapshot().sourcesRead().isEmpty(),
            report.problems().stream().map(Problem::message).findFirst().orElse("it was not")),
        () -> TextRenderer.plain().render(report));
    return new ReportAssert(report).as(info.description());
  }
}
