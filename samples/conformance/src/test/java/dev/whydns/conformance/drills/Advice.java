package dev.whydns.conformance.drills;

import dev.whydns.diagnosis.Fix;
import dev.whydns.source.Edit;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns a fix into the shell script that carries it out on a drill's machine. */
final class Advice {
  private static final Pattern SHOWS_FILE =
      Pattern.compile("(?m)^root@\\S+# (?:cat|grep \\w+) (/\\S+)$");

  private Advice() {}

  static String script(Fix given, Machine machine) throws IOException {
    String value = machine.step("printf %s \"$value\"");
    Fix fix = given.missingValue().isEmpty() || value.isEmpty() ? given : given.withValue(value);
    if (fix.edits().isEmpty()) {
      // A fix that is a command reads "what it does: the command".
      return fix.title().replaceFirst("^.*?: ", "");
    }
    return fix.edits().stream().map(Advice::script).collect(Collectors.joining());
  }

  /** The transcript shows only some lines of a file, so the edit is found again by its lines. */
  private static String script(Edit edit) {
    String text = edit.span().source().text();
    int start =
        text.lastIndexOf(
                '\n', edit.span().start() - (text.startsWith("root@", edit.span().start()) ? 2 : 1))
            + 1;
    int end =
        Math.max(edit.span().end(), text.indexOf('\n', Math.max(start, edit.span().end() - 1)));
    Optional<String> file =
        SHOWS_FILE
            .matcher(text.substring(0, start))
            .results()
            .map(it -> it.group(1))
            .reduce((earlier, later) -> later);
    String after =
        text.substring(start, edit.span().start())
            + edit.replacement()
            + text.substring(edit.span().end(), end);
    return """
    file=%s before=%s after=%s
    text=$(cat "$file"; echo .)
    [[ $text == *"$before"* ]]
    text=${text/"$before"/"$after"}
    printf %%s "${text%%.}" >"$file"
    """
        .formatted(
            Machine.quoted(file.orElse("")),
            Machine.quoted(text.substring(start, end)),
            Machine.quoted(after));
  }
}
