package dev.whydns.parsers.transcript;

import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.text.LineTable;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tells at a glance the lines that dumps and logs are made of. Such a line holds no command, prose
 * or markup, so a run of them needs no closer look.
 */
public final class BulkLines {
  private static final String ITEM = "- apiVersion: ";
  private static final Pattern OF_OBJECTS =
      Pattern.compile(
          "(?:[{}]|---|(?:apiVersion|kind|items|metadata|spec|status|data):(?: [\\w./]++)?+)\r?+");

  private static final LineTable.Opening RULE_OR_LOG = BulkLines::isRuleOrLog;

  private BulkLines() {}

  /** Returns the lines that are a firewall's rules or of CoreDNS's log. */
  private static BitSet in(Source text) {
    return text.lineTable().linesOpening(RULE_OR_LOG);
  }

  /** Returns as much of a text as tells a session from a file: its ends, and possible prompts. */
  public static Source thinnedOut(Source text) {
    return Excerpts.isLong(text)
        ? Excerpts.ends(text, freeLines(text, BulkLines::mayHoldPrompt))
        : text;
  }

  /** Whether a long text is kubectl's YAML or JSON with no command, remark or fence around it. */
  public static boolean isOnlyObjects(Source text) {
    if (!Excerpts.isLong(text) || !text.lineTable().unindented().get(0)) {
      return false;
    }
    Predicate<Span> foreign =
        line ->
            !text.text().startsWith(ITEM, line.start())
                && !OF_OBJECTS.matcher(line.text()).matches();
    Source ends = Excerpts.ends(text);
    return OF_OBJECTS.matcher(text.lines().get(0).text()).matches()
        && Excerpts.linesThatPass(text, text.lineTable().unindented(), foreign).isEmpty()
        && !ends.text().contains("```")
        && ends.lineTable().linesWith("$#%>`\177").stream()
            .noneMatch(at -> mayHoldPrompt(ends.lines().get(at).trim()));
  }

  /** Returns a long output without its bulk, among which no program's remark can be. */
  public static Source leftOutOf(Source output) {
    String text = output.text();
    return Excerpts.isLong(output)
        ? Excerpts.of(
            output,
            Excerpts.linesThatPass(
                output,
                output.lineTable().without(in(output)),
                line ->
                    !text.startsWith("  ", line.start()) && !text.startsWith("\t", line.start())))
        : output;
  }

  private static boolean mayHoldPrompt(Span line) {
    return line.text().startsWith("```") || ShownPrompt.at(line.text()).isPresent();
  }

  /** Returns the lines that pass a test, and are neither blank, nor indented, nor of the bulk. */
  public static List<Span> freeLines(Source text, Predicate<Span> wanted) {
    BitSet free = text.lineTable().unindented();
    free.andNot(in(text));
    return Excerpts.linesThatPass(text, free, wanted);
  }

  /** Returns the lines that hold a sign which a prompt may end in, or anything beyond ASCII. */
  static BitSet withSigns(Source text, char promptEnd) {
    return text.lineTable().linesWith("$#\177" + (promptEnd <= '~' ? promptEnd : '$'));
  }

  /**
   * Whether a line is of the bulk, with no markup or padding that a paste may have added. It is not
   * among those {@link #withSigns}.
   *
   * @param inDocument whether an indented line can only continue the lines above it
   */
  static boolean isBare(Span line, boolean inDocument) {
    String text = line.source().text();
    if (isRuleOrLog(text, line.start()) && text.charAt(line.start()) != '\t') {
      char last = text.charAt(line.end() - 1);
      return Character.isLetterOrDigit(last) || text.startsWith(":0]", line.end() - 3);
    }
    return inDocument && (line.length() == 0 || isIndentedData(line));
  }

  /** Whether a firewall's rule or a line of CoreDNS's log starts at an offset. */
  public static boolean isRuleOrLog(String text, int start) {
    if (FirewallLines.opensAt(text, start)) {
      return true;
    }
    int level = afterLogPrefix(text, start);
    return text.startsWith("[INFO] ", level) || text.startsWith("[ERROR] ", level);
  }

  /** Steps over what kubectl's --prefix and --timestamps, or a runtime, put before a log's line. */
  public static int afterLogPrefix(String text, int start) {
    int at = text.startsWith("[pod/", start) ? afterWord(text, start) : start;
    if (text.startsWith("20", at) && text.startsWith("T", at + "2000-01-01".length())) {
      at = afterWord(text, at);
    }
    return text.startsWith("stdout F ", at) ? at + "stdout F ".length() : at;
  }

  private static int afterWord(String text, int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) > ' ') {
      end++;
    }
    return text.startsWith(" ", end) ? end + 1 : start;
  }

  /**
   * A line of JSON, YAML or nftables, with none of the signs that prompts and markup are made of.
   */
  private static boolean isIndentedData(Span line) {
    String text = line.source().text();
    Span body = line.trim();
    if (body.length() == 0 || body.start() == line.start() || body.end() < line.end()) {
      return false;
    }
    boolean isData = false;
    for (int at = body.start(); at < body.end(); at++) {
      char c = text.charAt(at);
      switch (c) {
        case '%', '>', '<', '`', '*', '~', '^' -> {
          return false;
        }
        case ':', '"', '{', '}', ',', '0', '1' -> isData = true;
        default -> {}
      }
    }
    boolean mayBeFence =
        body.length() > 2
            && ("[{".indexOf(text.charAt(body.start())) >= 0 || text.charAt(body.end() - 1) == ']');
    return isData && !mayBeFence;
  }
}
