package dev.whydns.loader;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.lib.filter.AdvancedFilter;
import com.hubspot.jinjava.lib.filter.Filter;
import com.hubspot.jinjava.lib.fn.ELFunctionDefinition;
import com.hubspot.jinjava.util.ObjectTruthValue;
import java.io.FileNotFoundException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Jinjava, set up as Ansible sets up Jinja. A template is untrusted, so it reaches no file, and
 * only the filters and methods that are listed here.
 */
final class JinjaEngine {
  static final int MOST_CHARACTERS = 1_000_000;
  private static final int MOST_ITEMS = 10_000;

  private static final Set<String> FILTERS =
      Set.of(
          ("abs bool d default dictsort difference first float int intersect join last length count"
                  + " list lower map reject rejectattr replace reverse select selectattr sort"
                  + " string trim union unique upper")
              .split(" "));

  /** Java's methods of other names are dangerous, or are not Python's. */
  private static final Pattern FORBIDDEN =
      Pattern.compile(
          "\\.\\s*+(?!(?:items|keys|values|get|strip)\\s*+\\()\\w++\\s*+\\(|[\\])]\\s*+\\(|int3rpr3t3r");

  private static final Pattern STRING = Pattern.compile("'[^']*+'|\"[^\"]*+\"");
  private static final Pattern FILTER = Pattern.compile("\\|\\s*+([\\w.]++)");
  private static final Pattern TEST = Pattern.compile("\\bis\\s++(?:not\\s++)?([\\w.]++)");

  private static final Jinjava JINJAVA = create();

  private JinjaEngine() {}

  /** Jinjava takes a filter or a test that it lacks for null, and says nothing. */
  static boolean allows(String expression) {
    String code = STRING.matcher(expression).replaceAll("''");
    Context library = JINJAVA.getGlobalContext();
    return !FORBIDDEN.matcher(expression).find()
        && FILTER.matcher(code).results().allMatch(used -> library.getFilter(used.group(1)) != null)
        && TEST.matcher(code).results().allMatch(used -> library.getExpTest(used.group(1)) != null);
  }

  /** Returns an interpreter that tells of each thing it cannot do, and goes on. */
  static JinjavaInterpreter interpreter(boolean stripsIndentation, Runnable onError) {
    Set<String> filters = new HashSet<>();
    for (Filter filter : JINJAVA.getGlobalContext().getAllFilters()) {
      if (!FILTERS.contains(filter.getName()) && !(filter instanceof AnsibleFilter)) {
        filters.add(filter.getName());
      }
    }
    Set<String> functions = new HashSet<>();
    for (ELFunctionDefinition function : JINJAVA.getGlobalContext().getAllFunctions()) {
      if (!function.getLocalName().equals("range")) {
        functions.add(function.getName());
      }
    }
    JinjavaConfig config =
        configuration()
            .withLstripBlocks(stripsIndentation)
            .withDisabled(
                Map.of(Context.Library.FILTER, filters, Context.Library.FUNCTION, functions))
            .build();
    Context context = new Context(JINJAVA.getGlobalContext(), Map.of(), config.getDisabled());
    return new JinjavaInterpreter(JINJAVA, context, config) {
      @Override
      public void addError(@Nullable TemplateError error) {
        onError.run();
      }
    };
  }

  private static JinjavaConfig.Builder configuration() {
    return JinjavaConfig.newBuilder()
        .withTrimBlocks(true)
        .withNestedInterpretationEnabled(false)
        .withMaxOutputSize(MOST_CHARACTERS)
        .withMaxStringLength(MOST_CHARACTERS)
        .withMaxListSize(MOST_ITEMS)
        .withMaxMapSize(MOST_ITEMS)
        .withRangeLimit(MOST_ITEMS)
        .withLegacyOverrides(
            LegacyOverrides.newBuilder()
                .withEvaluateMapKeys(true)
                .withUsePyishObjectMapper(true)
                .withUseNaturalOperatorPrecedence(true)
                .withParseWhitespaceControlStrictly(true)
                .withAllowAdjacentTextNodes(true)
                .withUseTrimmingForNotesAndExpressions(true)
                .build());
  }

  private static Jinjava create() {
    // Jinjava logs through SLF4J, which warns when the host program has no logger.
    System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
    Jinjava jinjava = new Jinjava(configuration().build());
    jinjava.setResourceLocator(
        (name, encoding, interpreter) -> {
          throw new FileNotFoundException(name);
        });
    jinjava.registerFilter(new AnsibleFilter("mandatory", (value, arguments) -> value));
    jinjava.registerFilter(new AnsibleFilter("comment", JinjaEngine::comment));
    jinjava.registerFilter(new AnsibleFilter("combine", JinjaEngine::combine));
    jinjava.registerFilter(new AnsibleFilter("indent", JinjaEngine::indent));
    jinjava.registerFilter(
        new AnsibleFilter(
            "ternary",
            (value, arguments) -> arguments.get(ObjectTruthValue.evaluate(value) ? 0 : 1)));
    return jinjava;
  }

  private static String comment(Object text, List<Object> style) {
    return String.valueOf(text).replaceAll("(?m)^", style.contains("c") ? "// " : "# ");
  }

  /** Jinjava's own filter takes any width. */
  private static String indent(Object text, List<Object> arguments) {
    int width =
        arguments.stream()
            .filter(Number.class::isInstance)
            .mapToInt(it -> ((Number) it).intValue())
            .findFirst()
            .orElse(4);
    String margin = " ".repeat(Math.min(width, 100));
    return (arguments.contains(true) ? margin : "")
        + String.valueOf(text).replaceAll("\n(?=[^\n])", "\n" + margin);
  }

  private static Map<Object, Object> combine(Object first, List<Object> others) {
    Map<Object, Object> all = new LinkedHashMap<>((Map<?, ?>) first);
    others.forEach(other -> all.putAll((Map<?, ?>) other));
    return all;
  }

  /** A filter that takes its arguments by position first, then by name. It throws on wrong ones. */
  private record AnsibleFilter(String name, BiFunction<Object, List<Object>, Object> function)
      implements AdvancedFilter {
    @Override
    public String getName() {
      return name;
    }

    @Override
    public Object filter(
        Object value,
        JinjavaInterpreter interpreter,
        Object[] positional,
        Map<String, Object> named) {
      List<Object> arguments = new ArrayList<>(Arrays.asList(positional));
      arguments.addAll(named.values());
      return function.apply(value, arguments);
    }
  }
}
