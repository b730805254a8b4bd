package dev.whydns.parsers.yaml;

import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A YAML or JSON value and where it stands. Asking for what is not there gives a missing node, so
 * that a path can be followed without a check at each step.
 */
public final class YamlNode {
  /** The shapes of value, and for a scalar how it is spelt. */
  enum Shape {
    MISSING,
    MAPPING,
    SEQUENCE,
    PLAIN,
    SINGLE_QUOTED,
    DOUBLE_QUOTED,
    BLOCK
  }

  /** A key and its value. */
  public record Entry(Word key, YamlNode value) {}

  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  // Kubernetes reads YAML 1.1, with its many booleans.
  private static final Set<String> TRUE = Set.of("true", "yes", "on", "y");
  private static final Set<String> FALSE = Set.of("false", "no", "off", "n");

  private final Tree tree;
  // For a missing node, its parent's row.
  private final int row;
  private final Shape shape;

  YamlNode(Tree tree, int row) {
    this(tree, row, tree.shape(row));
  }

  private YamlNode(Tree tree, int row, Shape shape) {
    this.tree = tree;
    this.row = row;
    this.shape = shape;
  }

  /** Returns the value's text with any quotes; for a missing node, its parent's. */
  public Span span() {
    return tree.span(row);
  }

  /** Tells whether there is a value other than null. */
  public boolean isPresent() {
    return shape != Shape.MISSING && !(shape == Shape.PLAIN && NULLS.contains(value()));
  }

  public boolean isMapping() {
    return shape == Shape.MAPPING;
  }

  public boolean isSequence() {
    return shape == Shape.SEQUENCE;
  }

  /** Follows keys through mappings. Of equal keys the last counts. */
  public YamlNode get(String... path) {
    YamlNode node = this;
    for (String key : path) {
      int at = node.indexOf(key);
      if (at < 0) {
        return new YamlNode(tree, node.row, Shape.MISSING);
      }
      node = node.child(at + 1);
    }
    return node;
  }

  /** Returns where a key of this mapping is written. */
  public Optional<Span> key(String key) {
    int at = indexOf(key);
    return at < 0 ? Optional.empty() : Optional.of(child(at).span());
  }

  /** Returns the items of a sequence, and none for anything else. */
  public List<YamlNode> items() {
    return isSequence() ? children() : List.of();
  }

  /** Returns the entries of a mapping, and none for anything else. */
  public List<Entry> entries() {
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (int at = 0; isMapping() && at < tree.size(row); at += 2) {
      Word key = child(at).asWord();
      entries.put(key.text(), new Entry(key, child(at + 1)));
    }
    return List.copyOf(entries.values());
  }

  /** Returns a scalar's value, at its span inside any quotes. */
  public Optional<Word> word() {
    return isPresent() && !isMapping() && !isSequence() ? Optional.of(asWord()) : Optional.empty();
  }

  /** Returns a scalar whose parts can be cited, though it be folded or hold escapes. */
  public Optional<Word> exactWord() {
    return word()
        .filter(word -> word.text().length() == word.span().length())
        .or(() -> source("the value").map(text -> Word.at(text.whole())));
  }

  /** Returns a scalar's value, and the empty string for anything else. */
  public String text() {
    return isPresent() ? value() : "";
  }

  /** Returns the scalars of a sequence. */
  public List<Word> words() {
    return items().stream().flatMap(item -> item.word().stream()).toList();
  }

  /** Returns the scalar entries of a mapping, such as labels. */
  public Map<String, String> strings() {
    Map<String, String> strings = new TreeMap<>();
    entries().forEach(entry -> strings.put(entry.key().text(), entry.value().text()));
    return strings.isEmpty() ? Map.of() : Collections.unmodifiableMap(strings);
  }

  public Optional<Located<Boolean>> bool() {
    String lower = text().toLowerCase(Locale.ROOT);
    return word()
        .filter(word -> TRUE.contains(lower) || FALSE.contains(lower))
        .map(word -> word.holding(TRUE.contains(lower)));
  }

  public boolean isTrue() {
    return bool().map(Located::value).orElse(false);
  }

  /** Reads a scalar with a parser such as {@code IpAddress::parse}. */
  public <T> Optional<Located<T>> as(Function<String, Optional<T>> parser) {
    return word().flatMap(word -> parser.apply(word.text()).map(word::holding));
  }

  /** Returns a scalar's value as a source whose every character maps to where it is written. */
  public Optional<Source> source(String name) {
    return word().map(word -> ScalarText.of(word.span(), shape, word.text(), name));
  }

  /** Returns the items of a sequence, or the keys and values of a mapping in turn. */
  List<YamlNode> children() {
    YamlNode[] children = new YamlNode[shape == Shape.MISSING ? 0 : tree.size(row)];
    Arrays.setAll(children, this::child);
    return List.of(children);
  }

  int row() {
    return row;
  }

  private YamlNode child(int index) {
    return new YamlNode(tree, tree.child(row, index));
  }

  private String value() {
    return isMapping() || isSequence() ? "" : tree.value(row);
  }

  private Word asWord() {
    return new Word(value(), ScalarText.content(span(), shape));
  }

  private int indexOf(String key) {
    int at = isMapping() ? tree.size(row) - 2 : -2;
    while (at >= 0 && !tree.valueIs(tree.child(row, at), key)) {
      at -= 2;
    }
    return at;
  }
}
