package dev.whydns.parsers.yaml;

import dev.whydns.source.Limit;
import dev.whydns.source.Limits;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds the tree of one document from SnakeYAML's events, within limits on depth and aliases. */
final class TreeBuilder {
  /** Stands in for a character that SnakeYAML must not see. Values get the real one back. */
  static final char MASK = '\ue000';

  /** Ends the reading of a document. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int offset;

    Refusal(int offset, String reason) {
      super(reason, null, false, false);
      this.offset = offset;
    }
  }

  private record Anchored(YamlNode node, long size) {}

  private final Span document;
  private final Tree tree;
  private final Limits limits;
  private final ParserImpl events;
  private final List<Problem> problems;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long nodes;
  private long aliased;

  /** The masked text is as long as the document and has no surrogates, so marks are offsets. */
  TreeBuilder(Span document, String masked, Tree tree, Limits limits, List<Problem> problems) {
    this.tree = tree;
    this.limits = limits;
    this.document = document;
    this.problems = problems;
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(Math.min(masked.length() + 1, 1 << 16))
            .build();
    events = new ParserImpl(settings, new StreamReader(settings, masked));
  }

  /** Returns the roots, which stand this deep in the whole document. */
  List<YamlNode> build(int depth) {
    List<YamlNode> roots = new ArrayList<>();
    while (events.hasNext()) {
      Event event = events.next();
      if (event instanceof NodeEvent first) {
        roots.add(node(first, depth));
      }
    }
    return roots;
  }

  boolean sawAnchors() {
    return !anchors.isEmpty();
  }

  private YamlNode node(NodeEvent event, int depth) {
    int start = offset(event.getStartMark());
    if (depth > limits.get(Limit.NESTING)) {
      throw new Refusal(
          start, "it is nested deeper than " + limits.describe(Limit.NESTING) + " levels");
    }
    if (event instanceof AliasEvent alias) {
      return alias(alias.getAlias().getValue(), start);
    }
    long before = nodes++;
    YamlNode node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, start)
            : collection(event, start, depth);
    event
        .getAnchor()
        .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(node, nodes - before)));
    return node;
  }

  private YamlNode alias(String name, int start) {
    Anchored target = anchors.get(name);
    if (target == null) {
      throw new Refusal(start, "the alias " + Prose.quote(name) + " has no anchor before it");
    }
    nodes += target.size();
    aliased += target.size();
    if (aliased > limits.get(Limit.YAML_ALIASES)) {
      throw new Refusal(
          start,
          "its aliases stand for more than " + limits.describe(Limit.YAML_ALIASES) + " values");
    }
    return target.node();
  }

  private YamlNode collection(NodeEvent event, int start, int depth) {
    boolean mapping = event.getEventId() == Event.ID.MappingStart;
    List<YamlNode> children = new ArrayList<>();
    Event next = events.next();
    for (; next instanceof NodeEvent child; next = events.next()) {
      YamlNode node = node(child, depth + 1);
      if (mapping && children.size() % 2 == 0 && (node.isMapping() || node.isSequence())) {
        throw new Refusal(start, "a key is itself a list or a mapping");
      }
      children.add(node);
    }
    // A block's end mark lies at the next token, past any comments.
    int end = offset(next.getEndMark());
    if (end == offset(next.getStartMark()) && !children.isEmpty()) {
      end = Math.max(start, children.get(children.size() - 1).span().end() - document.start());
    }
    int height = tree.height();
    (mapping ? merged(children) : children).forEach(tree::push);
    tree.close(
        height,
        document.start() + start,
        document.start() + end,
        mapping ? YamlNode.Shape.MAPPING : YamlNode.Shape.SEQUENCE);
    return tree.pop();
  }

  /** Puts the entries of {@code <<} first, so that the mapping's own keys override them. */
  private static List<YamlNode> merged(List<YamlNode> children) {
    for (int at = 0; at < children.size(); at += 2) {
      if (children.get(at).text().equals("<<")) {
        YamlNode value = children.get(at + 1);
        List<YamlNode> bases = value.isSequence() ? value.items() : List.of(value);
        List<YamlNode> all = new ArrayList<>();
        for (int base = bases.size() - 1; base >= 0; base--) {
          all.addAll(bases.get(base).isMapping() ? bases.get(base).children() : List.of());
        }
        all.addAll(children.subList(0, at));
        all.addAll(children.subList(at + 2, children.size()));
        return all;
      }
    }
    return children;
  }

  private YamlNode scalar(ScalarEvent event, int start) {
    YamlNode.Shape shape =
        switch (event.getScalarStyle()) {
          case SINGLE_QUOTED -> YamlNode.Shape.SINGLE_QUOTED;
          case DOUBLE_QUOTED -> YamlNode.Shape.DOUBLE_QUOTED;
          case LITERAL, FOLDED -> YamlNode.Shape.BLOCK;
          default -> YamlNode.Shape.PLAIN;
        };
    Span span = document.part(start, offset(event.getEndMark()));
    if (event.getAnchor().isPresent() || event.getTag().isPresent()) {
      span = withoutProperties(span);
    }
    String value = event.getValue();
    if (value.indexOf(MASK) >= 0) {
      value = ScalarText.of(ScalarText.content(span, shape), shape, value, "").text();
    }
    if (shape == YamlNode.Shape.PLAIN
        && (value.startsWith("\u201c") || value.startsWith("\u2018"))) {
      problems.add(
          Problem.warning(
              span, "YAML does not take curly quotes for quotes, so they are part of this value"));
    }
    tree.push(span, shape, value);
    return tree.pop();
  }

  /** A scalar's marks take in its anchor and tag, and any comment after them. */
  private static Span withoutProperties(Span span) {
    String text = span.text();
    int at = 0;
    while (at < text.length() && "&!# \t\r\n".indexOf(text.charAt(at)) >= 0) {
      char first = text.charAt(at++);
      String stops = first == '#' ? "\r\n" : " \t\r\n";
      while (first > ' ' && at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
        at++;
      }
    }
    return span.part(at, text.length());
  }

  private static int offset(Optional<Mark> mark) {
    return mark.orElseThrow().getIndex();
  }
}
