package dev.whydns.parsers.transcript;

import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.parsers.shell.ShellLine;
import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.text.Remembered;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Goes through the lines of a paste once, and decides where each entry starts. */
final class Segmenter {
  private static final int LONGEST_LEAD_IN = 3;
  private static final Pattern FENCE =
      Pattern.compile(
          "(?:```++|~~~(?!~))(?: ?[\\w+.-]++"
              + " *+$)?|\\{(?:code|noformat)(?::[^}]*+)?\\}|(?i:\\[/?code\\]|</?pre>(?:<code>)?|</code></pre>)");
  private static final Pattern CLOSING_FENCE =
      Pattern.compile("(?:```|(?i:\\[/code\\]|(?:</code>)?</pre>))\\s*+$");
  private static final Pattern LABEL =
      Pattern.compile(
          "(?:#{2,6}"
              + " |[*`]{1,3})?(?:/etc/[\\w./-]++|/run/[\\w./-]++|[\\w-]++\\.(?:conf|ya?ml)|Corefile)[*`:]{0,4}+"
              + " *+");
  private static final Remembered<Boolean> IS_LABEL =
      new Remembered<>(line -> LABEL.matcher(line).matches());
  private static final Pattern HEADING = Pattern.compile("#{1,6} (?=\\S)");
  private static final Pattern FOLDER_LINE =
      Pattern.compile("[~/]|\\S++(?: (?:on|in|via|took) |$)");
  private static final Pattern QUOTED_COMMAND = Pattern.compile("`(?:\\$ )?([^`]++)`");

  private final Source source;
  private final List<Span> lines;
  private final boolean markdown;
  private final List<Transcript.Entry> entries = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private final Map<Character, BitSet> withSigns = new HashMap<>();
  private int next;
  private boolean fenced;
  private boolean afterBlank = true;
  private PastedLine before;
  private @Nullable OpenEntry open;
  private @Nullable ShownPrompt lastPrompt;
  private Optional<Word> caption = Optional.empty();

  /** A command whose output may still come, after a fence or a word of introduction. */
  private @Nullable OpenEntry waiting;

  private final List<Transcript.Entry> proseSinceWaiting = new ArrayList<>();

  Segmenter(Source source) {
    this.source = source;
    this.lines = source.lines();
    this.markdown =
        source.lineTable().linesWith("`").stream().anyMatch(at -> lineAt(at).contains("```"));
    this.before = PastedLine.of(source.span(0, 0));
    while (next < lines.size()) {
      readMarkup(PastedLine.of(lines.get(next++)));
      skimBulk();
    }
    close(true);
  }

  List<Transcript.Entry> entries() {
    return List.copyOf(entries);
  }

  List<Problem> problems() {
    return problems;
  }

  /** Takes a run of a dump's or a log's lines as one, but for the last, which may end the entry. */
  private void skimBulk() {
    if (open == null || open.isEmpty() || !open.margin().isEmpty() || afterBlank) {
      return;
    }
    char promptEnd =
        lastPrompt == null ? '$' : lastPrompt.text().charAt(lastPrompt.text().length() - 1);
    boolean inDocument = Excerpts.isLong(source) && open.startsAtTheEdge();
    int end = next;
    BitSet signed = withSigns.computeIfAbsent(promptEnd, sign -> BulkLines.withSigns(source, sign));
    while (end < lines.size() && !signed.get(end) && BulkLines.isBare(lines.get(end), inDocument)) {
      end++;
    }
    while (end > next && lines.get(end - 1).length() == 0) {
      end--;
    }
    if (end - next > 1 && lines.get(next).length() > 0) {
      open.add(
          new PastedLine(lines.get(next).through(lines.get(end - 2)), "", lines.get(next).text()));
      next = end - 1;
    }
  }

  /** People leave text on the same line as the fence that opens or closes it. */
  private void readMarkup(PastedLine whole) {
    PastedLine line = whole;
    Matcher fence = line.opensWithAny("`~{[<") ? FENCE.matcher(line.body()) : null;
    if (fence != null && fence.lookingAt()) {
      crossFence();
      line = PastedLine.of(line.from(fence.end()));
      if (line.isBlank()) {
        return;
      }
    }
    int closing = closingFenceIn(line.body());
    if (closing >= 0) {
      read(line.upTo(closing));
      crossFence();
    } else if (isHeading(line)) {
      readProse(line);
    } else if (!isTopOfPrompt(line)) {
      read(fenced ? line : InlineMarkup.strip(line));
    }
  }

  private static int closingFenceIn(String body) {
    String text = body.stripTrailing();
    if (!text.endsWith("`")
        && !text.endsWith("e]")
        && !text.endsWith("E]")
        && !text.endsWith(">")) {
      return -1;
    }
    Matcher fence = CLOSING_FENCE.matcher(body);
    return fence.find(Math.max(0, text.length() - "</code></pre>".length())) ? fence.start() : -1;
  }

  /** In Markdown, {@code # title} is neither a command of root's nor a comment. */
  private boolean isHeading(PastedLine line) {
    if (fenced || !afterBlank) {
      return false;
    }
    Matcher heading = HEADING.matcher(line.span().text());
    if (!heading.lookingAt() || !lineAt(next).isBlank()) {
      return false;
    }
    String following = lineAt(next + 1);
    boolean leadsIntoProse = Sentences.isSentence(following);
    if (CommandShapes.isWellKnown(line.from(heading.end()).trim().text())) {
      return open == null && leadsIntoProse;
    }
    return markdown
        ? open == null || !open.showsFile() || !open.hasCommand()
        : open == null && leadsIntoProse;
  }

  private String lineAt(int index) {
    return index < lines.size() ? lines.get(index).text() : "";
  }

  /** Some prompts take two lines, the first of which shows the folder. */
  private boolean isTopOfPrompt(PastedLine line) {
    return line.body().startsWith("┌─")
        || line.body().startsWith("╭─")
        || (afterBlank
            && next < lines.size()
            && lines.get(next).text().startsWith("❯")
            && FOLDER_LINE.matcher(line.body()).lookingAt());
  }

  private void crossFence() {
    suspend();
    caption = fenced ? Optional.empty() : caption;
    fenced = !fenced;
    afterBlank = true;
  }

  private void read(PastedLine whole) {
    PastedLine line = whole;
    int glued =
        open == null || !open.hasCommand() ? -1 : ShownPrompt.gluedIn(line.body(), lastPrompt);
    if (glued > 0 && open != null) {
      open.add(line.upTo(glued));
      line = PastedLine.of(line.from(glued));
    }
    if (open != null && !fenced && open.endsBefore(line)) {
      close(false);
    }
    Optional<CommandStart> start =
        line.isBlank() ? Optional.empty() : CommandStart.in(line, open, before, afterBlank);
    if (start.isPresent()) {
      startCommand(line, start.get());
    } else if (!fenced && isProse(line)) {
      readProse(line);
    } else if (open != null) {
      open.add(line);
    } else if (!line.isBlank()) {
      startBlock(line);
    }
    afterBlank = line.isBlank();
    before = afterBlank ? before : line;
  }

  private boolean isProse(PastedLine line) {
    if (line.isBlank() || (open != null && line.margin().length() > open.margin().length())) {
      return false;
    }
    if (IS_LABEL.of(line.body())
        || (line.body().strip().equals("hosts:") && (open == null || !open.hasCommand()))) {
      return open == null || afterBlank;
    }
    if (open == null || open.showsOnlyFiles() || open.prompt().isEmpty()) {
      boolean printed = open != null && !open.showsOnlyFiles() && !afterBlank;
      return printed ? Sentences.isPersonal(line.body()) : Sentences.isSentence(line.body());
    }
    return (afterBlank && !open.isEmpty())
        ? Sentences.isSentence(line.body())
        : Sentences.isPersonal(line.body());
  }

  private void readProse(PastedLine line) {
    if (open != null) {
      suspend();
    }
    boolean brief = line.span().words().size() <= LONGEST_LEAD_IN;
    boolean introduces =
        (brief || line.body().stripTrailing().endsWith(":")) && !line.body().contains("/");
    if (waiting != null
        && proseSinceWaiting.isEmpty()
        && introduces
        && (waiting.prompt().isEmpty() || (brief && waiting.showsFile()))) {
      proseSinceWaiting.add(OpenEntry.prose(line));
      return;
    }
    close(false);
    entries.add(OpenEntry.prose(line));
    caption = Optional.of(Word.at(line.from(0).trim()));
  }

  private void startBlock(PastedLine line) {
    OpenEntry block = waiting;
    waiting = null;
    if (block == null) {
      block = new OpenEntry(line, Optional.empty(), commandInCaption(), caption, fenced);
    }
    block.detach();
    block.add(line);
    open = block;
  }

  /** "The output of `iptables-save` is:" names the command as well as a prompt would. */
  private Optional<Word> commandInCaption() {
    return caption
        .filter(words -> fenced || words.text().endsWith(":"))
        .flatMap(
            words ->
                QUOTED_COMMAND
                    .matcher(words.text())
                    .results()
                    .filter(quoted -> CommandShapes.isWellKnown(quoted.group(1)))
                    .map(quoted -> words.part(quoted.start(1), quoted.end(1)))
                    .reduce((first, second) -> second));
  }

  private void startCommand(PastedLine line, CommandStart start) {
    if (open != null && open.isHeadingOf(start)) {
      open = null;
    }
    close(start.prompt().isPresent());
    lastPrompt = start.prompt().orElse(lastPrompt);
    if (start.typed().length() == 0 || start.typed().text().endsWith("^C")) {
      return;
    }
    Word command = withContinuations(start.typed());
    OpenEntry entry = new OpenEntry(line, start.prompt(), Optional.of(command), caption, fenced);
    if (command.text().contains("<<")) {
      ShellLine.parse(command.text()).stream()
          .flatMap(pipeline -> pipeline.heredoc().stream())
          .findFirst()
          .ifPresent(terminator -> readHeredoc(line, command, terminator, entry));
    }
    open = entry;
  }

  private Word withContinuations(Span first) {
    StringBuilder text = new StringBuilder();
    Span last = first;
    while (next < lines.size()
        && (last.text().endsWith(" \\")
            || last.text().endsWith("|")
            || last.text().endsWith("&&"))) {
      PastedLine following = PastedLine.of(lines.get(next));
      if (following.isBlank() || ShownPrompt.at(following.body()).isPresent()) {
        break;
      }
      text.append(
          last.text().endsWith("\\")
              ? last.text().substring(0, last.length() - 1)
              : last.text() + " ");
      last = following.from(0).trim();
      next++;
    }
    return new Word(text + last.text(), source.span(first.start(), last.end()));
  }

  private void readHeredoc(PastedLine opening, Word command, String terminator, OpenEntry entry) {
    List<PastedLine> body = new ArrayList<>();
    while (next < lines.size()) {
      PastedLine line = PastedLine.of(lines.get(next));
      if (line.body().strip().equals(terminator)) {
        next++;
        entry.feed(OpenEntry.join(opening, body, line.margin(), false).build());
        return;
      }
      if (FENCE.matcher(line.body()).lookingAt()
          || ShownPrompt.at(line.body()).filter(p -> !p.text().equals("#")).isPresent()) {
        break;
      }
      body.add(line);
      next++;
    }
    problems.add(
        Problem.warning(
            command.span(),
            "no line "
                + Prose.quote(terminator)
                + " ends this here-document, so its text was not read"));
  }

  /** Ends the open entry, unless it is a command whose output has not been seen yet. */
  private void suspend() {
    if (open != null && open.hasCommand() && open.isEmpty()) {
      waiting = open;
      open = null;
    } else if (open != null) {
      close(false);
    }
  }

  private void close(boolean atPrompt) {
    if (waiting != null) {
      entries.add(waiting.close(false));
    }
    if (open != null) {
      entries.add(open.close(atPrompt));
    }
    entries.addAll(proseSinceWaiting);
    proseSinceWaiting.clear();
    waiting = null;
    open = null;
  }
}
