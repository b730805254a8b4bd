package dev.whydns.parsers.yaml;

import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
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
    return shape != Shape.MISSING && !(shape == Shape.PLAIN && isNull(value()));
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
      node = node.get(key);
    }
    return node;
  }

  public YamlNode get(String key) {
    int found = rowOf(key);
    if (found >= 0) {
      return new YamlNode(tree, found + 1);
    }
    return shape == Shape.MISSING ? this : new YamlNode(tree, row, Shape.MISSING);
  }

  /** Returns where a key of this mapping is written. */
  public Optional<Span> key(String key) {
    int found = rowOf(key);
    return found < 0 ? Optional.empty() : Optional.of(tree.span(found));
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

  /** Returns the keys of a mapping as they are written, a repeated one again. */
  public List<Word> keys() {
    List<Word> keys = new ArrayList<>();
    for (int at = 0; isMapping() && at < tree.size(row); at += 2) {
      keys.add(child(at).asWord());
    }
    return keys;
  }

  /** Returns a scalar's value, at its span inside any quotes. */
  public Optional<Word> word() {
    if (!isScalar()) {
      return Optional.empty();
    }
    Word word = asWord();
    return shape == Shape.PLAIN && isNull(word.text()) ? Optional.empty() : Optional.of(word);
  }

  /** Returns a scalar whose parts can be cited, though it be folded or hold escapes. */
  public Optional<Word> exactWord() {
    Optional<Word> word = word();
    return word.isEmpty() || word.get().text().length() == word.get().span().length()
        ? word
        : source("the value").map(text -> Word.at(text.whole()));
  }

  /** Returns a scalar's value, and the empty string for anything else. */
  public String text() {
    String value = value();
    return shape == Shape.PLAIN && isNull(value) ? "" : value;
  }

  /** Returns the scalars of a sequence. */
  public List<Word> words() {
    List<Word> words = new ArrayList<>();
    for (YamlNode item : items()) {
      item.word().ifPresent(words::add);
    }
    return List.copyOf(words);
  }

  /** Returns the scalar entries of a mapping, such as labels. */
  public Map<String, String> strings() {
    Map<String, String> strings = new TreeMap<>();
    for (int at = 0; isMapping() && at < tree.size(row); at += 2) {
      strings.put(child(at).value(), child(at + 1).text());
    }
    return strings.isEmpty() ? Map.of() : Collections.unmodifiableMap(strings);
  }

  public Optional<Located<Boolean>> bool() {
    if (!isScalar()) {
      return Optional.empty();
    }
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
    YamlNode[] children = new YamlNode[isMapping() || isSequence() ? tree.size(row) : 0];
    for (int at = 0; at < children.length; at++) {
      children[at] = child(at);
    }
    return Collections.unmodifiableList(Arrays.asList(children));
  }

  int row() {
    return row;
  }

  private YamlNode child(int index) {
    return new YamlNode(tree, tree.child(row, index));
  }

  private String value() {
    return isScalar() ? tree.value(row) : "";
  }

  private Word asWord() {
    return new Word(value(), ScalarText.content(span(), shape));
  }

  private int rowOf(String key) {
    return isMapping() ? tree.find(row, key) : -1;
  }

  private boolean isScalar() {
    return shape != Shape.MISSING && shape != Shape.MAPPING && shape != Shape.SEQUENCE;
  }

  private static boolean isNull(String plain) {
    return plain.length() <= "null".length() && NULLS.contains(plain);
  }
}
