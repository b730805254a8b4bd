package dev.whydns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.render.TextRenderer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Lookup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A snapshot keeps what is derived from it, so threads that share one race to fill it. */
@Tag("slow")
class ManyThreadsTest {
  private static final int THREADS = 8;

  static List<Path> scenarios() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("../samples/scenarios"))) {
      return files.filter(file -> file.endsWith("broken.txt")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("scenarios")
  void threadsThatShareOneSnapshotGetWhatOneThreadGets(Path scenario) throws Exception {
    Source source = Source.of("paste.txt", Files.readString(scenario));
    Snapshot shared = WhyDns.read(source);
    CyclicBarrier start = new CyclicBarrier(THREADS);
    Callable<String> task =
        () -> {
          start.await();
          return everythingOf(shared);
        };

    String alone = everythingOf(WhyDns.read(source));
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<String> result : pool.invokeAll(Collections.nCopies(THREADS, task))) {
        assertThat(result.get()).isEqualTo(alone);
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private static String everythingOf(Snapshot snapshot) {
    TextRenderer text = TextRenderer.plain();
    return text.render(WhyDns.check(snapshot))
        + text.render(WhyDns.explain(snapshot, Lookup.of("db.prod")));
  }
}
