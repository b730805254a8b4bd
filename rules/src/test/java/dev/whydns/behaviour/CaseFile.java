package dev.whydns.behaviour;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a file of cases. {@code docs/own-tests.md} gives the format. */
final class CaseFile {
  private static final Pattern CHOSEN = Pattern.compile(System.getProperty("whydns.cases", ""));
  private static final Path FOLDER = Path.of("src/test/cases");
  private static final Path SCENARIOS = Path.of("../samples/scenarios");
  private static final String INDENT = "  ";
  private static final Pattern CODE_POINT = Pattern.compile("<U\\+(\\p{XDigit}{4})>");
  private static final Map<String, List<String>> SHARED =
      new CaseFile(FOLDER.resolve("shared.given")).givens;

  private final Path path;
  private final List<String> lines;
  private final String rules;
  private final Map<String, List<String>> givens = new HashMap<>();
  private final List<Case> cases = new ArrayList<>();

  private CaseFile(Path path) {
    this.path = path;
    lines = contentOf(path).lines().toList();
    rules = lines.stream().filter(line -> line.startsWith("Rules: ")).collect(joining(" "));
    List<Integer> starts =
        IntStream.rangeClosed(0, lines.size())
            .filter(at -> at == lines.size() || lines.get(at).startsWith("== "))
            .boxed()
            .toList();
    for (int block = 0; block + 1 < starts.size(); block++) {
      int start = starts.get(block);
      int end = starts.get(block + 1);
      while (lines.get(end - 1).isEmpty()) {
        end--;
      }
      String title = lines.get(start).substring("== ".length());
      if (title.startsWith("given ")) {
        givens.put(title.substring("given ".length()), lines.subList(start + 1, end));
      } else {
        try {
          cases.add(new Case(title, questions(start + 1, end)));
        } catch (IllegalArgumentException fault) {
          throw new IllegalArgumentException(
              path + ":" + (start + 1) + ": " + fault.getMessage(), fault);
        }
      }
    }
  }

  static List<CaseFile> all() throws IOException {
    try (Stream<Path> paths = Files.walk(FOLDER)) {
      return paths
          .filter(path -> path.toString().endsWith(".cases"))
          .filter(path -> CHOSEN.matcher(path.toString()).find())
          .sorted()
          .map(CaseFile::new)
          .toList();
    }
  }

  String name() {
    return FOLDER.relativize(path).toString();
  }

  List<Case> cases() {
    return cases;
  }

  private List<Question> questions(int start, int end) {
    List<Question> questions = new ArrayList<>();
    Input input = Input.NOTHING;
    Input marked = Input.NOTHING;
    int at = start;
    while (at < end) {
      String line = lines.get(at);
      if (line.startsWith("? ")) {
        List<String> expected =
            lines.subList(at + 1, end).stream()
                .takeWhile(next -> next.startsWith(INDENT))
                .map(next -> next.equals(INDENT + ".") ? "" : next.substring(INDENT.length()))
                .toList();
        questions.add(
            new Question(
                new Request(line.substring("? ".length()) + " " + rules),
                marked,
                input,
                at,
                expected));
        marked = marked.equals(Input.NOTHING) ? input : marked;
        at += expected.size();
      } else if (line.equals("@keep")) {
        marked = input;
      } else if (line.equals("@undo")) {
        input = marked;
      } else if (!line.equals("@more")) {
        input = after(line, input);
      }
      at++;
    }
    assertThat(questions).as("the questions of %s:%d", path, start).isNotEmpty();
    return questions;
  }

  private Input after(String line, Input input) {
    if (!line.matches("@[a-z]+ .*")) {
      return input.withText(decoded(line) + "\n");
    }
    String rest = line.substring(line.indexOf(' ') + 1);
    List<String> words = List.of(line.substring(1).split(" "));
    return switch (words.get(0)) {
      case "file" -> input.withFile(rest);
      case "use" -> using(words.subList(1, words.size()), input);
      case "scenario" -> input.withText(contentOf(SCENARIOS.resolve(rest).resolve("broken.txt")));
      case "edit" -> {
        String[] sides = decoded(rest).replace("\\n", "\n").split(" => ?", 2);
        yield input.edited(sides[0], sides[1]);
      }
      case "drop" -> input.withoutCommand(rest);
      default -> input.stating(words);
    };
  }

  private Input using(List<String> names, Input start) {
    Input input = start;
    for (String name : names) {
      for (String line :
          requireNonNull(givens.containsKey(name) ? givens.get(name) : SHARED.get(name), name)) {
        input = after(line, input);
      }
    }
    return input;
  }

  private static String decoded(String text) {
    return CODE_POINT
        .matcher(text)
        .replaceAll(found -> Character.toString(Integer.parseInt(found.group(1), 16)));
  }

  private static String contentOf(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
