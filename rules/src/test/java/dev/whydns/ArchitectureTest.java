package dev.whydns;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import dev.whydns.rules.topic.TopicalRule;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The library does no I/O, and data flows one way through it. */
class ArchitectureTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .withImportOption(location -> !location.contains("/shaded/"))
          .importPackages("dev.whydns");

  private static final List<String> MODULES = List.of("core", "parsers", "rules");
  private static final List<String> PROGRAMS =
      List.of(
          "samples/loader",
          "samples/junit",
          "samples/cli",
          "samples/lsp",
          "samples/fuzz",
          "samples/benchmarks");

  /** Members that reach a file, a socket, a clock, a process or the environment. */
  private static final Pattern OUTSIDE =
      Pattern.compile(
          String.join(
              "|",
              "java\\.io\\.(File|RandomAccessFile|Console|PrintWriter\\.<init>|PrintStream).*",
              "java\\.(net|nio\\.file|nio\\.channels|sql|rmi|util\\.(logging|prefs|zip|jar))\\.(?!IDN).*",
              "javax\\..*",
              "java\\.lang\\.(Runtime|Process|ProcessBuilder|ProcessHandle|Thread|ClassLoader)\\..*",
              "java\\.lang\\.System\\.(?!arraycopy|identityHashCode).*",
              "java\\.lang\\.(Class|Module)\\.getResource.*",
              "java\\.lang\\.(Boolean\\.getBoolean|Integer\\.getInteger|Long\\.getLong|Math\\.random)\\(.*",
              "java\\.time\\.(Clock\\.|InstantSource\\.|\\w+\\.now\\(|ZoneId\\.systemDefault).*",
              "java\\.util\\.(Date|Calendar|Timer|ServiceLoader|ResourceBundle|Locale\\.getDefault|TimeZone\\.getDefault|Random\\.<init>\\(\\)).*",
              // The parsers' jar has dnsjava under another prefix.
              ".*\\.xbill\\.DNS\\.(Lookup|\\w*Resolver\\w*|Address\\.get|ZoneTransferIn|(config|hosts|lookup)\\.).*",
              ".*\\.xbill\\.DNS\\.Master\\.<init>\\(java\\.lang\\.String.*"));

  private static final ArchRule NO_IO =
      noClasses()
          .should()
          .accessTargetWhere(
              describe(
                  "the target is outside the program",
                  (JavaAccess<?> access) ->
                      OUTSIDE.matcher(access.getTarget().getFullName()).matches()));

  @Test
  void libraryDoesNoInputOrOutput() {
    NO_IO.check(LIBRARY);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        ReadsFile.class,
        AsksDns.class,
        ReadsClock.class,
        ReadsEnvironment.class,
        StartsProcess.class
      })
  void eachKindOfInputOrOutputIsCaught(Class<?> offender) {
    assertThat(NO_IO.evaluate(new ClassFileImporter().importClasses(offender)).hasViolation())
        .isTrue();
  }

  @Test
  void parsersKnowNothingOfRules() {
    forbid(
        List.of("parsers"),
        "dev.whydns.rules..",
        "dev.whydns.simulation..",
        "dev.whydns.engine..",
        "dev.whydns.render..");
  }

  @Test
  void rulesAndSimulationKnowNoParser() {
    forbid(
        List.of("rules", "simulation", "packet", "render"), "dev.whydns.parsers..", "dev.whydns");
  }

  @Test
  void simulationKnowsNoRule() {
    forbid(List.of("simulation", "packet"), "dev.whydns.rules..", "dev.whydns.render..");
  }

  @Test
  void rulesDoNotRender() {
    forbid(List.of("rules", "engine"), "dev.whydns.render..");
  }

  @Test
  void rulesDoNotReachIntoTheSimulation() {
    forbid(List.of("rules"), "dev.whydns.simulation..", "dev.whydns.engine..");
  }

  /** Topics and edits name hidden types, but neither tells a rule anything about the input. */
  @Test
  void builtInRulesUseOnlyWhatUsersCan() throws IOException {
    Set<String> allowed = exported();
    allowed.addAll(List.of("dev.whydns.text", "dev.whydns.rules.edits", "dev.whydns.rules.topic"));
    noClasses()
        .that()
        .resideInAPackage("dev.whydns.rules.*..")
        .and()
        .resideOutsideOfPackages("..edits", "..topic")
        .should()
        .dependOnClassesThat(
            describe(
                "are hidden",
                (JavaClass type) ->
                    type.getPackageName().startsWith("dev.whydns")
                        && !allowed.contains(type.getPackageName())))
        .check(LIBRARY);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(LIBRARY);
  }

  @Test
  void guavaIsInNoExportedSignature() throws IOException {
    Set<String> exported = exported();
    List<String> signatures = new ArrayList<>();
    for (JavaClass type : LIBRARY) {
      if (exported.contains(type.getPackageName()) && isVisible(type)) {
        signatures.add(
            type.getName()
                + " is a "
                + type.getSuperclass().map(JavaType::getName)
                + type.getInterfaces().stream().map(JavaType::getName).toList());
        type.getFields().stream()
            .filter(ArchitectureTest::isVisible)
            .forEach(field -> signatures.add(field.reflect().toGenericString()));
        type.getMethods().stream()
            .filter(ArchitectureTest::isVisible)
            .forEach(method -> signatures.add(method.reflect().toGenericString()));
        type.getConstructors().stream()
            .filter(ArchitectureTest::isVisible)
            .forEach(maker -> signatures.add(maker.reflect().toGenericString()));
      }
    }
    assertThat(signatures)
        .anyMatch(one -> one.contains("View.plannedTraces()"))
        .noneMatch(one -> one.contains("com.google."));
  }

  @Test
  void everyPackageSaysWhatItIs() throws IOException {
    assertThat(sources().stream().map(Path::getParent).distinct())
        .allMatch(folder -> Files.exists(folder.resolve("package-info.java")));
  }

  /** Two classes called Outcome were released, so both keep their name. */
  @Test
  void noTwoClassesShareAName() throws IOException {
    assertThat(
            sources().stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> !name.matches("(package-info|Outcome)\\.java")))
        .doesNotHaveDuplicates();
  }

  @Test
  void everyBuiltInRuleDeclaresItsTopic() {
    assertThat(WhyDns.rules()).hasOnlyElementsOfType(TopicalRule.class);
  }

  private static boolean isVisible(HasModifiers part) {
    return !Collections.disjoint(
        part.getModifiers(), Set.of(JavaModifier.PUBLIC, JavaModifier.PROTECTED));
  }

  /** Returns the packages that the library's modules export to everybody. */
  private static Set<String> exported() throws IOException {
    Set<String> packages = new HashSet<>();
    for (String module : MODULES) {
      String text = Files.readString(Path.of("..", module, "src/main/java/module-info.java"));
      Pattern.compile("exports (\\S+);")
          .matcher(text)
          .results()
          .forEach(found -> packages.add(found.group(1)));
    }
    return packages;
  }

  private static List<Path> sources() throws IOException {
    List<Path> files = new ArrayList<>();
    for (String module : Iterables.concat(MODULES, PROGRAMS)) {
      try (Stream<Path> all = Files.walk(Path.of("..", module, "src/main/java/dev"))) {
        all.filter(file -> file.toString().endsWith(".java")).forEach(files::add);
      }
    }
    return files;
  }

  private static void forbid(List<String> packages, String... others) {
    noClasses()
        .that(
            resideInAnyPackage(
                packages.stream().map(name -> "dev.whydns." + name + "..").toArray(String[]::new)))
        .should()
        .dependOnClassesThat(resideInAnyPackage(others))
        .check(LIBRARY);
  }

  interface ReadsFile {
    default String run() throws IOException {
      return Files.readString(Path.of("resolv.conf"));
    }
  }

  interface AsksDns {
    default Object run() throws IOException {
      return InetAddress.getByName("localhost");
    }
  }

  interface ReadsClock {
    default Object run() {
      return Instant.now();
    }
  }

  interface ReadsEnvironment {
    default String run() {
      return System.getenv("RES_OPTIONS");
    }
  }

  interface StartsProcess {
    default Object run() throws IOException {
      return new ProcessBuilder("true").start();
    }
  }
}
