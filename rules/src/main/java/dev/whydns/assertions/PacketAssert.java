package dev.whydns.assertions;

import static java.util.stream.Collectors.joining;

import dev.whydns.packet.Outcome;
import dev.whydns.packet.PacketTrace;
import dev.whydns.packet.Verdict;
import dev.whydns.render.Excerpt;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a packet's way. One that is undecided is neither allowed nor blocked. */
@SuppressWarnings("exports") // AssertJ is optional, so it cannot be passed on.
public final class PacketAssert extends AbstractAssert<PacketAssert, PacketTrace> {
  PacketAssert(PacketTrace trace) {
    super(trace, PacketAssert.class);
    isNotNull();
  }

  /** Demands that the query and its reply always get through. */
  public PacketAssert isAllowed() {
    return expect(Verdict.PASSES, "the packet to be allowed");
  }

  /** Demands that the query or its reply never gets through. */
  public PacketAssert isBlocked() {
    return expect(Verdict.FAILS, "the packet to be blocked");
  }

  private PacketAssert expect(Verdict verdict, String expected) {
    Expectation.check(
        info,
        expected,
        Expectation.unless(
            actual.verdict() == verdict,
            "its fate is "
                + Prose.list(actual.outcomes().stream().map(Outcome::fate).distinct().toList())),
        () -> actual.outcomes().stream().map(PacketAssert::way).collect(joining("\n")));
    return this;
  }

  private static String way(Outcome outcome) {
    return outcome.steps().stream()
        .map(
            step ->
                "  "
                    + Printable.of(step.toString())
                    + step.span()
                        .map(
                            span ->
                                "\n      "
                                    + Printable.of(span.toString())
                                    + ": "
                                    + Excerpt.of(span))
                        .orElse(""))
        .collect(joining("\n", outcome.fate() + " (" + outcome.share() + "):\n", "\n"));
  }
}
