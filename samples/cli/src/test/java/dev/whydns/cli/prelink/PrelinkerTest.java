package dev.whydns.cli.prelink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.base.Splitter;
import com.google.common.reflect.ClassPath;
import dev.whydns.cli.Main;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PrelinkerTest {
  @TempDir static Path copy;

  private static final List<String> names = new ArrayList<>();
  private static URLClassLoader prelinked;

  @BeforeAll
  static void rewriteEveryClass() throws IOException {
    for (ClassPath.ClassInfo type : ClassPath.from(Main.class.getClassLoader()).getAllClasses()) {
      if (Prelinker.isOwnClass(type.getResourceName())) {
        Path file = copy.resolve(type.getResourceName());
        Files.createDirectories(file.getParent());
        Files.write(file, type.asByteSource().read());
        names.add(type.getName());
      }
    }
    Prelinker.rewrite(copy);
    List<URL> path = new ArrayList<>(List.of(copy.toUri().toURL()));
    for (String entry :
        Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
      path.add(Path.of(entry).toUri().toURL());
    }
    prelinked = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  @AfterAll
  static void close() throws IOException {
    prelinked.close();
  }

  @Test
  void everyClassPassesTheVerifierAndLinksNoLambda() throws Exception {
    List<Path> files;
    try (Stream<Path> all = Files.walk(copy)) {
      files = all.filter(Files::isRegularFile).toList();
    }
    assertThat(files).hasSizeGreaterThan(names.size());
    for (Path file : files) {
      String name = copy.relativize(file).toString().replace(".class", "");
      Class<?> type = Class.forName(name.replace(File.separatorChar, '.'), false, prelinked);
      // To list a class's methods runs the verifier on it.
      assertThatCode(type::getDeclaredMethods).as(name).doesNotThrowAnyException();
      if (!name.contains("prelink")) {
        assertThat(Files.readString(file, ISO_8859_1)).as(name).doesNotContain("metafactory");
      }
    }
  }

  /** Two threads that enter such a circle from both sides would wait for each other for ever. */
  @Test
  void noTwoClassesInitialiseEachOther() throws IOException {
    InitialisationOrder order = new InitialisationOrder(copy);
    List<String> circles = new ArrayList<>();
    for (String name : names) {
      Path file = copy.resolve(name.replace('.', '/') + ".class");
      if (!name.contains("Test")
          && !name.contains(".prelink.")
          && Files.readString(file, ISO_8859_1).contains("<clinit>")) {
        order.neededBy(name).stream()
            .filter(needed -> order.neededBy(needed).contains(name))
            .forEach(needed -> circles.add(name + " and " + needed));
      }
    }

    assertThat(order.neededBy("dev.whydns.rules.topic.ClusterTopics"))
        .contains("dev.whydns.rules.topic.Topic");
    assertThat(circles).isEmpty();
  }

  @Test
  void scenariosGiveTheSameReports() throws Exception {
    try (Stream<Path> scenarios = Files.list(Path.of("../scenarios"))) {
      for (Path scenario : scenarios.filter(Files::isDirectory).toList()) {
        Path broken = scenario.resolve("broken.txt");

        assertThat(check(prelinked, broken))
            .contains("\"diagnoses\"")
            .isEqualTo(check(Main.class.getClassLoader(), broken));
      }
    }
  }

  private static String check(ClassLoader classes, Path file) throws ReflectiveOperationException {
    Method run =
        classes
            .loadClass(Main.class.getName())
            .getDeclaredMethod(
                "run",
                String[].class,
                InputStream.class,
                PrintStream.class,
                PrintStream.class,
                Map.class);
    run.setAccessible(true);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(printed, true, UTF_8);
    String[] arguments = {"check", "--format", "json", file.toString()};
    run.invoke(null, arguments, InputStream.nullInputStream(), out, out, Map.of());
    return printed.toString(UTF_8);
  }
}
