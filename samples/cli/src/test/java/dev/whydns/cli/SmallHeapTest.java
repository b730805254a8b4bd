package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input past a limit is refused by a process that could not hold it. */
@Tag("slow")
class SmallHeapTest {
  private static final String POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\n";

  @TempDir Path folder;

  @Test
  void fileOfTenGigabytes() throws Exception {
    Path file = folder.resolve("hosts");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(10L << 30);
    }

    assertThat(check(file)).contains("the source-size limit of 268435456");
  }

  @Test
  void endlessStream() throws Exception {
    assertThat(check(Path.of("/dev/zero"), "--as", "hosts", "--limit", "source-size=1000000"))
        .contains("the source-size limit of 1000000");
  }

  @Test
  void lineOfSeventeenMillionCharacters() throws Exception {
    assertThat(check(Files.writeString(folder.resolve("hosts"), "a ".repeat(8_500_000))))
        .contains("in line 1, longer than the line-length limit");
  }

  @Test
  void millionLevelsOfNesting() throws Exception {
    assertThat(
            check(
                Files.writeString(folder.resolve("pod.yaml"), POD + "a: " + "[".repeat(1_000_000))))
        .contains("the nesting limit of 100");
  }

  @Test
  void aliasesThatStandForABillionValues() throws Exception {
    String laughs =
        IntStream.range(1, 10)
            .mapToObj(
                level ->
                    "l%d: &l%d [%s]\n"
                        .formatted(level, level, ("*l" + (level - 1) + ", ").repeat(10)))
            .collect(joining());

    assertThat(check(Files.writeString(folder.resolve("pod.yaml"), POD + "l0: &l0 x\n" + laughs)))
        .contains("the yaml-aliases limit of 200000");
  }

  @Test
  void snippetsThatDoubleFortyTimes() throws Exception {
    String snippets =
        IntStream.range(1, 41)
            .mapToObj(
                level ->
                    "(s%d) {\n%s}\n".formatted(level, ("import s" + (level - 1) + "\n").repeat(2)))
            .collect(joining());

    assertThat(
            check(
                Files.writeString(
                    folder.resolve("Corefile"),
                    "(s0) {\nlog\n}\n" + snippets + ". {\nimport s40\n}\n")))
        .contains("the imports limit of 10000");
  }

  @Test
  void archiveOfTooManyMembers() throws Exception {
    Path file = folder.resolve("many.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (int member = 0; member < 11; member++) {
        zip.putNextEntry(new ZipEntry(member + "/hosts"));
      }
    }

    assertThat(check(file, "--limit", "archive-entries=10"))
        .contains("the archive-entries limit of 10");
  }

  private String check(Path file, String... options) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "check",
                file.toString()));
    command.addAll(List.of(options));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isIn(Main.FOUND, Main.REFUSED);
    return output;
  }
}
