package dev.whydns.parsers.yaml;

import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Parsed;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Reads YAML or JSON. A document that cannot be read gets a problem, and the others are still read.
 */
public final class YamlParser {
  private static final Pattern TEMPLATE = Pattern.compile("\\{\\{|\\{%|<%");
  private static final Pattern TEMPLATE_VALUE =
      Pattern.compile("(?<=[:,-] |\\[)\\{\\{[^{}\\n]{0,300}+\\}\\}");
  private static final Pattern TEMPLATE_IN_STRUCTURE =
      Pattern.compile("(?m)^[ \\t]*+(?:\\{\\{|\\{%|<%)|(?<=[:-] )\\{\\{");

  private static final Pattern EMPTY_BLOCK =
      Pattern.compile("(?m)^(( *+)[^\\s:]++: )([|>][-+]?+)(?=(?:[ \\r]*+\\n)++(?!\\2 ))");
  private static final Pattern SEPARATING_BLANKS =
      Pattern.compile("(?m)(?<=\\S)[ \\t]++(?=#|$)|(?<=:)[ \\t]++");

  private static final String UNRENDERED = "this is an unrendered template, so ";

  private final List<YamlNode> documents = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();

  private static final Pattern JSON_START = Pattern.compile("[\\s\\[]*+\\{");

  private final Limits limits;

  private YamlParser(Limits limits) {
    this.limits = limits;
  }

  /** Returns the root of each document that is not empty. */
  public static Parsed<List<YamlNode>> parse(Source source, Limits limits) {
    return parse(source, limits, true);
  }

  /** Gives the same with or without the {@link QuickReader}. */
  static Parsed<List<YamlNode>> parse(Source source, Limits limits, boolean quickly) {
    YamlParser parser = new YamlParser(limits);
    Window window = new Window(source);
    for (Span document : split(source)) {
      if (document.trim().length() > 0 && !(quickly && parser.readQuickly(document, window))) {
        parser.read(document);
      }
    }
    return new Parsed<>(
        parser.documents.stream().filter(YamlNode::isPresent).toList(), parser.problems);
  }

  /** Whether a problem of this parser's means that a document or a value was not read. */
  public static boolean losesText(Problem problem) {
    return problem.severity() == Severity.ERROR || problem.message().startsWith(UNRENDERED);
  }

  /** Cuts at document markers, and between JSON objects that follow one another. */
  private static List<Span> split(Source source) {
    String text = source.text();
    List<Span> parts = new ArrayList<>();
    int start = text.startsWith("\ufeff") ? 1 : 0;
    for (Span line : Excerpts.linesThatPass(source, source.lineTable().unindented(), any -> true)) {
      int at = Math.max(start, line.start());
      int next = Math.min(line.end() + 1, text.length());
      if (at == next || text.charAt(at) <= ' ') {
        continue;
      }
      boolean marker =
          (text.startsWith("---", at) || text.startsWith("...", at))
              && (at + 3 == text.length() || text.charAt(at + 3) <= ' ');
      if (marker || text.startsWith("%YAML", at)) {
        parts.add(source.span(start, at));
        start = marker ? at + 3 : next;
      } else if (text.startsWith("{", next)
          && text.startsWith("{", start)
          && source.span(at, next).trim().text().endsWith("}")
          && !text.startsWith("{{", next)
          && !text.startsWith("{%", next)) {
        parts.add(source.span(start, next));
        start = next;
      }
    }
    parts.add(source.span(start, text.length()));
    return parts;
  }

  private boolean readQuickly(Span document, Window window) {
    Tree tree = new Tree(document);
    List<Problem> noted = new ArrayList<>();
    QuickReader.Fallback fallback =
        (part, column, levelsLeft) -> pushPart(part, column, levelsLeft, tree, noted);
    if (!new QuickReader(document, window, tree, limits.get(Limit.NESTING), fallback).read()) {
      return false;
    }
    documents.add(tree.pop());
    problems.addAll(noted);
    return true;
  }

  /** Anchors and non-breaking spaces bear on the rest, so a part with one is not read alone. */
  private boolean pushPart(Span part, int column, int levelsLeft, Tree tree, List<Problem> noted) {
    if (part.text().indexOf('\u00a0') >= 0) {
      return false;
    }
    Span indented = part.source().span(part.start() - column, part.end());
    try {
      TreeBuilder builder =
          new TreeBuilder(indented, " ".repeat(column) + masked(part), tree, limits, noted);
      List<YamlNode> roots = builder.build(limits.get(Limit.NESTING) - levelsLeft);
      roots.forEach(tree::push);
      return roots.size() == 1 && !builder.sawAnchors();
    } catch (TreeBuilder.Refusal | YamlEngineException | IllegalArgumentException faulty) {
      return false;
    }
  }

  private void read(Span document) {
    String text = masked(document);
    Optional<Problem> failure = attempt(document, text);
    if (failure.isEmpty()) {
      return;
    }
    // SnakeYAML refuses some empty block scalars, and tabs between tokens, that Kubernetes accepts.
    String eased =
        SEPARATING_BLANKS
            .matcher(
                EMPTY_BLOCK
                    .matcher(text)
                    .replaceAll(empty -> "$1" + " ".repeat(empty.group(3).length())))
            .replaceAll(blanks -> " ".repeat(blanks.group().length()));
    if (!eased.equals(text) && attempt(document, eased).isEmpty()) {
      return;
    }
    Span at = failure.get().span();
    Matcher template = TEMPLATE_IN_STRUCTURE.matcher(text);
    if (!template.find()) {
      problems.add(
          TEMPLATE.matcher(at.wholeLine().text()).find() ? unrendered(at, false) : failure.get());
      return;
    }
    String filled =
        TEMPLATE_VALUE
            .matcher(text)
            .replaceAll(
                found ->
                    found.group().replaceAll("[^ \\t\\r\u00a0]", String.valueOf(TreeBuilder.MASK)));
    boolean read = !filled.equals(text) && attempt(document, filled).isEmpty();
    problems.add(unrendered(document.part(template.end() - 2, template.end()), read));
  }

  private static Problem unrendered(Span span, boolean read) {
    return Problem.warning(
        span,
        UNRENDERED
            + (read ? "its placeholders are unknown values" : "the document was skipped")
            + "; check the rendered output, such as that of 'helm template'");
  }

  private Optional<Problem> attempt(Span document, String text) {
    List<Problem> noted = new ArrayList<>();
    try {
      documents.addAll(new TreeBuilder(document, text, new Tree(document), limits, noted).build(0));
      problems.addAll(noted);
      return Optional.empty();
    } catch (TreeBuilder.Refusal e) {
      return invalid(document, e.offset, String.valueOf(e.getMessage()));
    } catch (MarkedYamlEngineException e) {
      // For an unclosed quote or a key without a colon, the place to look is where it began.
      boolean began =
          String.valueOf(e.getContext()).matches("while scanning a (?:simple key|quoted scalar)");
      int offset =
          (began ? e.getContextMark() : e.getProblemMark()).map(mark -> mark.getIndex()).orElse(0);
      return invalid(
          document,
          offset,
          text.startsWith("\t", offset) ? "YAML does not allow a tab here" : e.getProblem());
    } catch (ReaderException e) {
      return invalid(document, text.indexOf(e.getCodePoint()), "it holds a control character");
    } catch (YamlEngineException | IllegalArgumentException e) {
      return invalid(document, 0, "it is not valid YAML");
    }
  }

  private static Optional<Problem> invalid(Span document, int offset, String reason) {
    int last = document.trim().end() - document.start() - 1;
    int at = Math.max(0, Math.min(offset, last));
    return Optional.of(
        Problem.error(document.part(at, at + 1), "this YAML document cannot be read: " + reason));
  }

  /** Hides, without moving anything, what SnakeYAML would miscount or refuse for no good reason. */
  private String masked(Span document) {
    char[] text = document.text().toCharArray();
    boolean json = JSON_START.matcher(document.text()).lookingAt();
    int firstHardSpace = -1;
    boolean indenting = true;
    for (int at = 0; at < text.length; at++) {
      char c = text[at];
      if (Character.isSurrogate(c) || c == '\ufeff') {
        text[at] = TreeBuilder.MASK;
      } else if (c == '\t' && json) {
        text[at] = ' ';
      } else if (c == '\u00a0' && (indenting || text[at - 1] == ':' || text[at - 1] == '-')) {
        text[at] = ' ';
        firstHardSpace = firstHardSpace < 0 ? at : firstHardSpace;
      }
      indenting = c == '\n' || (indenting && text[at] == ' ');
    }
    if (firstHardSpace >= 0) {
      problems.add(
          Problem.warning(
              document.part(firstHardSpace, firstHardSpace + 1),
              "YAML does not take a non-breaking space for a blank; it was read as one here, but a"
                  + " file that holds it means something else"));
    }
    return new String(text);
  }
}
