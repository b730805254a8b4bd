package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every way in which any release lets one stock plugin be written. */
record PluginSyntax(List<SyntaxRow> forms, List<SyntaxRow> options) {
  private static final Map<String, PluginSyntax> STOCK =
      read(QueryPlugins.TABLE + BackendPlugins.TABLE + ServerPlugins.TABLE);

  static Optional<PluginSyntax> of(String name) {
    return Optional.ofNullable(STOCK.get(name));
  }

  static Set<String> names() {
    return STOCK.keySet();
  }

  /** Returns the plugins that have an option of this name. */
  static List<String> withOption(String option) {
    return STOCK.entrySet().stream()
        .filter(entry -> entry.getValue().everHas(option))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** Returns the rows that one release has. */
  PluginSyntax in(Version release) {
    return new PluginSyntax(
        forms.stream().filter(row -> row.isIn(release)).toList(),
        options.stream().filter(row -> row.isIn(release)).toList());
  }

  boolean exists() {
    return !forms.isEmpty();
  }

  boolean everHas(String option) {
    return !option(option).isEmpty();
  }

  List<SyntaxRow> option(String name) {
    return options.stream().filter(row -> row.isNamed(name)).toList();
  }

  List<String> optionNames() {
    return options.stream()
        .map(SyntaxRow::name)
        .filter(name -> !name.equals("*"))
        .distinct()
        .toList();
  }

  private static Map<String, PluginSyntax> read(String table) {
    Map<String, PluginSyntax> plugins = new HashMap<>();
    List<SyntaxRow> options = new ArrayList<>();
    for (String line : table.lines().toList()) {
      SyntaxRow row = SyntaxRow.parse(line);
      if (line.startsWith(" ")) {
        options.add(row);
      } else {
        PluginSyntax plugin =
            plugins.computeIfAbsent(
                row.name(), name -> new PluginSyntax(new ArrayList<>(), new ArrayList<>()));
        plugin.forms().add(row);
        options = plugin.options();
      }
    }
    return Map.copyOf(plugins);
  }
}
