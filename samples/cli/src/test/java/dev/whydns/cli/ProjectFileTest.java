package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectFileTest {
  private static final String BROKEN = "nameserver 10.0.0.2:53\n";
  private static final String TWO_SEARCHES = "nameserver 10.0.0.2\nsearch a.test\nsearch b.test\n";

  @TempDir private Path top;

  @BeforeEach
  void start() throws IOException {
    write("web/resolv.conf", "nameserver 10.0.0.2\n");
  }

  @ParameterizedTest
  @CsvSource({
    "fixtures, 0",
    "fixtures/, 0",
    "test/fixtures, 0",
    "./test, 0",
    "/test/**/resolv.conf, 0",
    "**/test/fixtures/*.conf, 0",
    "fix*, 0",
    "/fixtures, 1",
    "test/*.conf, 1",
    "fixture, 1"
  })
  void patternMeansWhatItDoesInAGitignore(String pattern, int status) throws IOException {
    write("test/fixtures/resolv.conf", BROKEN);

    assertThat(check("--exclude", pattern).status()).isEqualTo(status);
    write(".whydns.yaml", "exclude: ['" + pattern + "']\n");
    assertThat(check().status()).isEqualTo(status);
  }

  @Test
  void fileIsFoundFromAFolderBelowItAndItsPatternsStartAtItsOwn() throws IOException {
    write("web/old/resolv.conf", BROKEN);
    write(".whydns.yaml", "exclude: [web/old]\n");

    assertThat(Run.of("check", top.resolve("web").toString()).status()).isZero();
    assertThat(Run.of("check", top.resolve("web/old").toString()).status()).isEqualTo(1);
  }

  @Test
  void fileOutsideTheCheckoutIsNotRead() throws IOException {
    write(".whydns.yaml", "nonsense: 1\n");
    write("web/.git", "");

    assertThat(Run.of("check", top.resolve("web").toString()).status()).isZero();
  }

  @Test
  void commandLineOutranksTheFile() throws IOException {
    write("web/resolv.conf", TWO_SEARCHES);
    write(".whydns.yaml", "severity: {resolv-search-overridden: info}\nfail-on: info\n");

    assertThat(check().status()).isEqualTo(1);
    assertThat(check("--fail-on", "warning").status()).isZero();
    assertThat(check("--fail-on=error", "--severity=resolv-search-overridden=error").status())
        .isEqualTo(1);
  }

  @Test
  void baselineIsFoundBesideTheFile() throws IOException {
    write("web/resolv.conf", BROKEN);
    write("ci/accepted", check("--format", "baseline").out());
    write(".whydns.yaml", "baseline: ci/accepted\n");

    assertThat(check().status()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exclud: [a]         | 'exclude'
          skip: [no-such]     | no rule is called
          fail-on: sometimes  | is not one of
          complete: perhaps   | true or false
          baseline: gone      | does not exist
          exclude: ['[a']     | is no pattern
          limit: {nesting: x} | a whole number
          down: [server]      | server
          """)
  void mistakeIsRefusedWithItsLine(String line, String reason) throws IOException {
    write(".whydns.yaml", "# options\n" + line + "\n");

    Run run = check();

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(".whydns.yaml:2:1", reason.replace("'", ""));
  }

  @Test
  void nothingToCheckPassesOnlyWhenAllowed() throws IOException {
    assertThat(check("--exclude", "web").status()).isEqualTo(2);

    Run allowed = check("--exclude", "web", "--allow-empty");
    assertThat(allowed.status()).isZero();
    assertThat(allowed.out()).contains("Nothing was checked");

    write(".whydns.yaml", "exclude: web\nallow-empty: true\n");
    assertThat(check().status()).isZero();
    assertThat(Run.of("check", top.resolve("misspelt").toString()).status()).isEqualTo(2);
  }

  @Test
  void sourceThatIsTooLargeOrCutOffDoesNotStopTheOthers() throws IOException {
    write("web/resolv.conf", BROKEN);
    write("huge.txt", "a\n".repeat(600));
    Files.write(top.resolve("cut.tgz"), new byte[] {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 1});

    Run run =
        Run.of(
            "check",
            "--limit=source-size=1000",
            top + "/huge.txt",
            top + "/cut.tgz",
            top + "/web/resolv.conf");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .contains("huge.txt is longer than", "cut.tgz is cut short", "10.0.0.2:53");
  }

  @Test
  void renderingNamesTheProgramThatIsMissingOnlyIfItIsNeeded() throws IOException {
    write(".whydns.yaml", "render: true\n");
    assertThat(check().status()).isZero();

    write("app/kustomization.yaml", "resources: []\n");

    assertThat(check().status()).isEqualTo(2);
    assertThat(check().err()).contains("needs kustomize, which is not on the PATH");
  }

  private Run check(String... options) {
    String[] arguments = new String[options.length + 2];
    arguments[0] = "check";
    arguments[1] = top.toString();
    System.arraycopy(options, 0, arguments, 2, options.length);
    return Run.of(arguments);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(top.resolve(path).getParent());
    Files.writeString(top.resolve(path), text);
  }
}
