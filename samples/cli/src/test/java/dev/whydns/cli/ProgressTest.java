package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final StringWriter screen = new StringWriter();
  private final AtomicLong now = new AtomicLong();
  private final ProgressLine progress = new ProgressLine(new PrintWriter(screen), now::get);

  @Test
  void shortRunShowsNothing() {
    progress.accept("a");
    progress.stage("parsing");
    progress.close();

    assertThat(screen.toString()).isEmpty();
  }

  @Test
  void longRunRewritesOneLineAndErasesIt() {
    progress.accept("early");
    now.set(Duration.ofSeconds(1).toNanos());
    progress.accept("two\nlines");
    progress.accept("too soon");
    progress.close();

    assertThat(screen.toString())
        .startsWith("\r\u001b[Kreading (2) two")
        .doesNotContain("\n", "early", "too soon")
        .endsWith("\r\u001b[K");
  }
}
