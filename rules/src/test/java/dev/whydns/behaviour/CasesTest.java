package dev.whydns.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.TestFactory;

/** Runs the cases in {@code src/test/cases}. */
class CasesTest {
  /** Mutation tests run one case at a time, thousands of times, so the files are read once. */
  private static List<CaseFile> files = List.of();

  @TestFactory
  Stream<DynamicContainer> behaviour() throws IOException {
    if (files.isEmpty()) {

      files = CaseFile.all();
    }
    assertThat(files).isNotEmpty();
    return files.stream()
        .map(
            file ->
                dynamicContainer(
                    file.name(),
                    file.cases().stream().map(each -> dynamicTest(each.title(), each::verify))));
  }
}
