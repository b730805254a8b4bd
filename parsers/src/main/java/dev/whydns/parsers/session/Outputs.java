package dev.whydns.parsers.session;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.Remembered;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts sources out of a command's output. */
final class Outputs {
  /** What sudo, kubectl, docker and ssh add to the output of the command that they run. */
  private static final Pattern REMARK =
      Pattern.compile(
          "\\[sudo\\] |Password:|sudo: unable to resolve host|command terminated with exit"
              + " code|Default(?:ed|ing) container|Use 'kubectl describe|kubectl exec \\[POD\\]|If"
              + " you don't see a command prompt|pod \"[^\"]++\" deleted|pod \\S++"
              + " terminated|Unable to use a TTY|All commands and output from this session|Session"
              + " ended, resume|Unable to find image|\\S++: Pulling from |[0-9a-f]{12}:"
              + " [A-Z]|Digest: sha256|Status: Downloaded|Warning: Permanently added|Connection to"
              + " \\S++ closed|\\S++@\\S++ password:|Emulate Docker CLI|\\[\\d\\] \\d++$"
              // A writer's own line between a command and its output.
              + "|(?:[A-Za-z]++ ){1,4}(?:says?|shows?|gives?|prints?|returns?):?$");

  private static final Pattern NOT_RUN =
      Pattern.compile(
          "command not found|^\\S++ (?:\\d++: )?\\S++: not found$|executable file not"
              + " found|^Command '\\S++ not found|^OCI runtime exec failed|^Error(?: response from"
              + " daemon)?: No such container|is not in the sudoers|^error: unable to upgrade"
              + " connection|^Error from server \\(\\w++\\): pods? \"|^Error from server: error"
              + " dialing|^Error response from daemon: Container \\S++ is (?:not"
              + " running|restarting)|^error: Internal error occurred");

  private static final Pattern DENIED =
      Pattern.compile("must be root|need to be root|Permission denied|Operation not permitted");
  private static final Pattern LINE_NUMBER = Pattern.compile(" *+\\d++[:\t-]");

  private static final Remembered<Boolean> IS_REMARK =
      new Remembered<>(line -> REMARK.matcher(line).lookingAt());
  private static final Remembered<Boolean> SAYS_NOT_RUN =
      new Remembered<>(line -> NOT_RUN.matcher(line).find());

  private Outputs() {}

  static boolean isRemark(Span line) {
    return IS_REMARK.of(line.text());
  }

  /** Whether the output says that the command never ran. */
  static boolean saysNotRun(List<Span> lines) {
    return !lines.isEmpty() && SAYS_NOT_RUN.of(lines.get(0).text());
  }

  /** Whether all that the output says is that the command needs more rights. */
  static boolean saysDenied(PlayedCommand step, List<Span> lines) {
    return lines.size() <= 2
        && Iterables.any(
            Lists.transform(lines, Span::text),
            line ->
                (line.startsWith(step.program()) || line.contains("be root"))
                    && DENIED.matcher(line).find());
  }

  /** Joins some lines, or ends of lines, of an output, and marks them as having passed a filter. */
  static Source join(Source output, List<Span> lines, Plumbing plumbing) {
    NestedSourceBuilder text =
        output.nested(output.name()).filteredBy(plumbing.filter()::wouldShow);
    for (Span line : lines) {
      int start = line.start();
      if (plumbing.numbered()) {
        Matcher number = LINE_NUMBER.matcher(line.text());
        start += number.lookingAt() ? number.end() : 0;
      }
      if (plumbing.filter().isWhole() || line.length() != 2 || !line.text().equals("--")) {
        text.copy(start, Math.min(line.end() + 1, output.text().length()));
      }
    }
    return text.build();
  }
}
