package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The Java in the manual compiles, and the README's output is real. */
class DocsTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern SNIPPET = Pattern.compile("(?ms)^```java\n(.*?)^```");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*\n");
  private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:|#)([^)#\\s]+)");

  /** What a snippet may use without saying so. */
  private static final String FRAME =
      """
      import static dev.whydns.assertions.WhyDnsAssertions.assertThat;
      import dev.whydns.*;
      import dev.whydns.diagnosis.*;
      import dev.whydns.net.*;
      import dev.whydns.snapshot.*;
      import dev.whydns.source.*;
      import dev.whydns.trace.*;
      import dev.whydns.view.*;
      import dev.whydns.view.datapath.*;
      import dev.whydns.view.kernel.*;
      import java.nio.file.*;
      import java.util.*;
      import java.util.stream.*;
      %s
      class Given { Snapshot snapshot, before, after; Report report; Source source; String text; Rule rule;
        Context context; List<Diagnosis> found; DomainName zone; Cidr approved; }
      class Snippet extends Given { void run() throws Exception {
      %s
      } }
      """;

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(ROOT.resolve("README.md")), docs.filter(Files::isRegularFile).sorted())
          .toList();
    }
  }

  static List<Named<String>> snippets() throws IOException {
    List<Named<String>> snippets = new ArrayList<>();
    for (Path page : pages()) {
      SNIPPET
          .matcher(Files.readString(page))
          .results()
          .forEach(found -> snippets.add(Named.of(page.toString(), found.group(1))));
    }
    return snippets;
  }

  @ParameterizedTest
  @MethodSource("snippets")
  void snippetCompiles(String snippet, @TempDir Path folder) throws IOException {
    String imports =
        IMPORT.matcher(snippet).results().map(found -> found.group()).collect(joining());
    Path file =
        Files.writeString(
            folder.resolve("Snippet.java"),
            FRAME.formatted(imports, IMPORT.matcher(snippet).replaceAll("")));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();

    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, "-proc:none", file.toString());

    assertThat(status).as("%s%n%s", snippet, errors.toString(UTF_8)).isZero();
  }

  @Test
  void linksLeadSomewhere() throws IOException {
    for (Path page : pages()) {
      assertThat(
              LINK.matcher(Files.readString(page))
                  .results()
                  .map(link -> page.resolveSibling(link.group(1))))
          .allMatch(Files::exists, "a link of " + page + " leads to a file");
    }
  }

  @Test
  void readmeOpensWithALineAndItsRealAnswer(@TempDir Path folder) throws IOException {
    List<String> shown = readmeBlock(1).lines().toList();
    Path line = Files.writeString(folder.resolve("line"), shown.get(0).split("'", -1)[1]);

    assertThat(Run.of("check", line.toString()).out().lines())
        .containsSubsequence(shown.subList(1, shown.size()));
  }

  private static String readmeBlock(int number) throws IOException {
    String readme = Files.readString(ROOT.resolve("README.md"));
    return readme.split("```text\n", -1)[number].split("```", -1)[0];
  }

  @Test
  void readmeShowsRealOutput() throws IOException {
    String shown = readmeBlock(3);

    String real = Run.of("check", "../scenarios/stub-copied-into-coredns/broken.txt").out();

    assertThat(shown).startsWith("error[");
    assertThat(real.replace("../scenarios/stub-copied-into-coredns/", ".../")).startsWith(shown);
  }
}
