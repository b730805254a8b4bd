package dev.whydns.loader;

import com.hubspot.jinjava.interpret.DeferredValue;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.source.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Evaluates the expressions of one template, and tells how far each result can be trusted. */
final class JinjaValues {
  /**
   * What an expression gave.
   *
   * @param value null if it is unknown
   * @param open whether it rests on a variable that is empty or unset, as a role leaves one for its
   *     user to fill
   */
  record Result(@Nullable Object value, boolean open) {
    static final Result UNKNOWN = new Result(null, true);

    /** Whether this is the nothing that an unfilled variable leaves. */
    boolean isUnknown() {
      return value == null || (open && isEmpty(value));
    }
  }

  private static final Pattern ONE_EXPRESSION =
      Pattern.compile("(?s)\\s*+\\{\\{-?((?:[^}]|\\}(?!\\}))*?)-?\\}\\}\\s*+");
  private static final Pattern FACT =
      Pattern.compile("ansible_.*|inventory_.*|hostvars|groups|group_names|item");
  private static final int DEEPEST_VARIABLE = 30;

  final JinjavaInterpreter interpreter;
  private final Function<String, List<YamlNode>> variables;
  private final Function<String, Optional<String>> renderer;
  private final Set<Span> used = new LinkedHashSet<>();
  private final Set<String> resolving = new HashSet<>();
  private final Map<String, List<YamlNode>> written = new LinkedHashMap<>();
  private final Map<String, Result> resolved = new LinkedHashMap<>();
  private String expression = "";
  private boolean failed;
  private boolean open;

  /**
   * @param variables gives each value that a variable may have
   * @param renderer renders the text of a variable, if all of it is known
   */
  JinjaValues(
      boolean stripsIndentation,
      Function<String, List<YamlNode>> variables,
      Function<String, Optional<String>> renderer) {
    this.variables = variables;
    this.renderer = renderer;
    this.interpreter = JinjaEngine.interpreter(stripsIndentation, () -> failed = true);
    interpreter.getContext().setDynamicVariableResolver(this::lookUp);
    interpreter.getContext().put("ansible_managed", "Ansible managed");
  }

  /** Returns where the variables that were used are set. */
  List<Span> used() {
    return List.copyOf(used);
  }

  /** Tells whether the engine has complained of anything outside an expression, such as syntax. */
  boolean hasFailed() {
    return failed;
  }

  Result evaluate(String text) {
    if (!JinjaEngine.allows(text)) {
      return Result.UNKNOWN;
    }
    String outer = expression;
    boolean outerFailed = failed;
    boolean outerOpen = open;
    expression = text;
    failed = false;
    open = false;
    try {
      Object value = interpreter.resolveELExpression(text, 1);
      return failed ? Result.UNKNOWN : new Result(value, open);
    } catch (RuntimeException unsupported) {
      return Result.UNKNOWN;
    } finally {
      expression = outer;
      failed = outerFailed;
      open = outerOpen;
    }
  }

  void assign(String name, @Nullable Object value) {
    interpreter.getContext().put(name, value == null ? DeferredValue.instance() : value);
  }

  /** Writes a value as Python does. */
  String text(Object value) {
    return value instanceof Boolean truth
        ? (truth ? "True" : "False")
        : interpreter.getAsString(value);
  }

  private @Nullable Object lookUp(String name) {
    if (name.matches("True|False|None|none")) {
      return name.endsWith("one") ? null : Boolean.valueOf(name);
    }
    List<YamlNode> candidates = written.computeIfAbsent(name, variables);
    if (candidates.isEmpty() && !FACT.matcher(name).matches() && hasDefault(name)) {
      open = true;
      return null;
    }
    Result result = resolved.get(name);
    if (result == null) {
      result = candidates.size() == 1 ? resolve(name, candidates.get(0)) : Result.UNKNOWN;
      resolved.put(name, result);
    }
    Object value = result.value();
    failed |= value == null;
    open |= value == null || result.open() || isEmpty(value);
    return value;
  }

  private boolean hasDefault(String name) {
    return Pattern.compile("\\b" + Pattern.quote(name) + "[\\w.]*+\\s*+\\|\\s*+d(?:efault)?\\(")
        .matcher(expression)
        .find();
  }

  private Result resolve(String name, YamlNode node) {
    if (resolving.size() > DEEPEST_VARIABLE || !resolving.add(name)) {
      return Result.UNKNOWN;
    }
    used.add(node.span().wholeLine().through(node.span()));
    try {
      return valueOf(node);
    } finally {
      resolving.remove(name);
    }
  }

  private Result valueOf(YamlNode node) {
    if (node.isSequence()) {
      List<Object> items = new ArrayList<>();
      for (YamlNode item : node.items()) {
        items.add(orDeferred(item));
      }
      return items.stream().anyMatch(DeferredValue.class::isInstance)
          ? Result.UNKNOWN
          : new Result(items, false);
    }
    if (node.isMapping()) {
      Map<String, Object> entries = new LinkedHashMap<>();
      node.entries().forEach(entry -> entries.put(entry.key().text(), orDeferred(entry.value())));
      return new Result(entries, false);
    }
    String text = node.text();
    if (!node.isPresent() || text.startsWith("$ANSIBLE_VAULT") || text.startsWith("ENC[")) {
      return Result.UNKNOWN;
    }
    Matcher alone = ONE_EXPRESSION.matcher(text);
    if (alone.matches()) {
      Result result = evaluate(alone.group(1));
      return result.isUnknown() ? Result.UNKNOWN : new Result(result.value(), false);
    }
    if (text.contains("{{") || text.contains("{%")) {
      return new Result(renderer.apply(text).orElse(null), false);
    }
    return new Result(node.span().text().equals(text) ? plain(text) : text, false);
  }

  private Object orDeferred(YamlNode node) {
    Object value = valueOf(node).value();
    return value == null ? DeferredValue.instance() : value;
  }

  /** Ansible reads YAML 1.1. */
  private static Object plain(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> text.matches("-?(?:0|[1-9]\\d{0,17})") ? (Object) Long.valueOf(text) : text;
    };
  }

  private static boolean isEmpty(Object value) {
    return value.equals("")
        || (value instanceof Collection<?> items && items.isEmpty())
        || (value instanceof Map<?, ?> entries && entries.isEmpty());
  }
}
