package dev.whydns.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** The POSIX shell script that prints a transcript of a machine or a pod. */
public final class CollectScript {
  private static final Pattern NAME = Pattern.compile("[\\w:][\\w.:-]{0,253}");
  private static final String MAIN = "main";

  private CollectScript() {}

  /**
   * Returns the script. It looks up the given names and no others.
   *
   * @throws IllegalArgumentException if one of the names is none
   */
  public static String lookingUp(List<String> names) {
    StringBuilder script = new StringBuilder(functions()).append(MAIN);
    for (String name : names) {
      if (!NAME.matcher(name).matches()) {
        throw new IllegalArgumentException(Prose.quote(name) + " is not a host name");
      }
      script.append(' ').append(name);
    }
    return script.append('\n').toString();
  }

  /**
   * Returns a script that continues the transcript, with the same time limits and filters.
   *
   * @param commands each a program and its arguments, which the shell will not expand
   */
  public static String continuingWith(List<List<String>> commands) {
    StringBuilder script = new StringBuilder(functions());
    for (List<String> command : commands) {
      script.append("follow_up");
      command.forEach(word -> script.append(' ').append(Printable.shellWord(word)));
      script.append('\n');
    }
    return script.toString();
  }

  /** The script without its last line, which calls the main function. */
  private static String functions() {
    String script = resource("collect.sh").replace(". ./settings.sh\n", resource("settings.sh"));
    return script.substring(0, script.lastIndexOf(MAIN));
  }

  private static String resource(String name) {
    try {
      return IOUtils.toString(CollectScript.class.getResource(name), UTF_8);
    } catch (IOException missing) {
      throw new UncheckedIOException(missing);
    }
  }
}
