package dev.whydns.parsers.policy;

import dev.whydns.kubernetes.PolicyMatch;
import dev.whydns.kubernetes.PolicyMatch.Comparison;
import dev.whydns.kubernetes.PolicyMatch.Label;
import dev.whydns.kubernetes.PolicyMatch.Sort;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Parses Calico's selectors, such as {@code app in {'a', 'b'} && !has(canary)}. */
final class CalicoSelector {
  private static final int DEEPEST = 50;
  private static final Pattern TOKEN =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|[\\w./-]++|&&|\\|\\||[=!]=|\\S");

  private final Deque<String> tokens = new ArrayDeque<>();
  private final boolean ofNamespace;
  private int depth;
  private boolean malformed;

  private CalicoSelector(String text, boolean ofNamespace) {
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
    this.ofNamespace = ofNamespace;
  }

  /** An empty selector picks all, and one that cannot be read may pick any. */
  static PolicyMatch parse(String text, boolean ofNamespace) {
    if (text.isBlank()) {
      return PolicyMatch.always();
    }
    CalicoSelector parser = new CalicoSelector(text, ofNamespace);
    PolicyMatch match = parser.alternatives();
    return parser.malformed || !parser.tokens.isEmpty() ? Sort.UNKNOWN : match;
  }

  private PolicyMatch alternatives() {
    return new PolicyMatch.AnyOf(
        joinedBy("||", () -> new PolicyMatch.All(joinedBy("&&", this::operand))));
  }

  private <T> List<T> joinedBy(String separator, Supplier<T> part) {
    List<T> parts = new ArrayList<>();
    do {
      parts.add(part.get());
    } while (skip(separator));
    return List.copyOf(parts);
  }

  private PolicyMatch operand() {
    boolean negated = false;
    while (skip("!")) {
      negated = !negated;
    }
    if (depth < DEEPEST && skip("(")) {
      depth++;
      PolicyMatch inner = alternatives();
      depth--;
      expect(")");
      return inner.negatedIf(negated);
    }
    String word = next();
    return (skip("(") ? call(word) : comparison(word)).negatedIf(negated);
  }

  private PolicyMatch call(String function) {
    PolicyMatch match =
        switch (function) {
          case "all" -> PolicyMatch.always();
          // It picks what is in no namespace, as no pod is.
          case "global" -> PolicyMatch.never();
          case "has" -> label(next(), Comparison.EQUALS, List.of());
          default -> Sort.UNKNOWN;
        };
    expect(")");
    return match;
  }

  private PolicyMatch comparison(String key) {
    String operator = next();
    if (operator.equals("not")) {
      expect("in");
    }
    if (operator.matches("starts|ends")) {
      expect("with");
    }
    return switch (operator) {
      case "==", "!=" ->
          label(key, Comparison.EQUALS, List.of(string())).negatedIf(operator.equals("!="));
      case "in", "not" -> among(key).negatedIf(operator.equals("not"));
      case "contains" -> label(key, Comparison.CONTAINS, List.of(string()));
      case "starts" -> label(key, Comparison.STARTS_WITH, List.of(string()));
      case "ends" -> label(key, Comparison.ENDS_WITH, List.of(string()));
      default -> Sort.UNKNOWN;
    };
  }

  private PolicyMatch among(String key) {
    expect("{");
    if (skip("}")) {
      return PolicyMatch.never();
    }
    List<String> values = joinedBy(",", this::string);
    expect("}");
    return label(key, Comparison.EQUALS, values);
  }

  /** Calico adds labels of its own to pods and namespaces. */
  private PolicyMatch label(String key, Comparison comparison, List<String> values) {
    if (key.equals(ofNamespace ? "projectcalico.org/name" : "projectcalico.org/namespace")) {
      return new Label(true, Label.NAMESPACE_NAME, comparison, values);
    }
    if (key.startsWith("pcns.")) {
      return new CalicoSelector("", true)
          .label(key.substring("pcns.".length()), comparison, values);
    }
    Label label = new Label(ofNamespace, key, comparison, values);
    if (key.equals("projectcalico.org/orchestrator")) {
      return PolicyMatch.never().negatedIf(label.isMetBy(Map.of(key, "k8s")));
    }
    return key.startsWith("projectcalico.org/") || key.startsWith("pcsa.") ? Sort.UNKNOWN : label;
  }

  private String string() {
    String token = next();
    boolean quoted = token.length() > 1 && (token.startsWith("'") || token.startsWith("\""));
    malformed |= !quoted;
    return quoted ? token.substring(1, token.length() - 1) : token;
  }

  private String next() {
    malformed |= tokens.isEmpty();
    return tokens.isEmpty() ? "" : tokens.remove();
  }

  private void expect(String token) {
    malformed |= !skip(token);
  }

  private boolean skip(String token) {
    boolean found = token.equals(tokens.peek());
    if (found) {
      tokens.remove();
    }
    return found;
  }
}
