package dev.whydns.simulation.coredns.release;

import dev.whydns.coredns.instance.CoreDnsInstance;
import java.util.List;

/** The names that the release and build of an instance accept. */
public final class Vocabulary {
  private Vocabulary() {}

  public static List<String> plugins(CoreDnsInstance instance) {
    return PluginSyntax.names().stream()
        .filter(name -> PluginSyntax.of(name).orElseThrow().in(instance.release()).exists())
        .filter(
            name ->
                instance.build() != CoreDnsInstance.Build.NODE_LOCAL
                    || PluginNames.isInNodeCache(name, instance.release()))
        .sorted()
        .toList();
  }

  public static List<String> options(CoreDnsInstance instance, String plugin) {
    return PluginSyntax.of(plugin)
        .map(syntax -> syntax.in(instance.release()).optionNames())
        .orElse(List.of());
  }
}
