package dev.whydns.simulation.coredns.release;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a log says that CoreDNS refused. It outranks the tables: it shows the real build and
 * release.
 *
 * @param option the option that the plugin did not know, if the line names one
 */
public record LoggedRefusal(
    LogEntry.StartFailure line, String plugin, boolean pluginMissing, Optional<String> option) {
  private static final Pattern DIRECTIVE = Pattern.compile("Unknown directive '([^']{1,100})'");
  private static final Pattern PLUGIN = Pattern.compile("plugin/(\\w{1,30}): ");
  private static final Pattern PROPERTY =
      Pattern.compile("(?:unknown property|Unexpected token) '([^']{1,100})'");

  public static Optional<LoggedRefusal> of(LogEntry.StartFailure line) {
    return find(DIRECTIVE, line)
        .map(plugin -> new LoggedRefusal(line, plugin, true, Optional.empty()))
        .or(
            () ->
                find(PLUGIN, line)
                    .filter(plugin -> !line.isDuplicate())
                    .map(plugin -> new LoggedRefusal(line, plugin, false, find(PROPERTY, line))));
  }

  public boolean shows(Fault fault) {
    return fault.plugin().equals(plugin)
        && pluginMissing == (fault.kind() == Fault.Kind.PLUGIN)
        && option.map(fault.word()::is).orElse(fault.kind() != Fault.Kind.DEPRECATED);
  }

  /** Returns the word of a Corefile that the line refuses by name. */
  public Optional<Word> wordIn(Corefile corefile) {
    Stream<Directive> lines =
        corefile.blocks().stream().flatMap(block -> block.directives(plugin).stream());
    return (pluginMissing
            ? lines
            : lines.flatMap(own -> option.stream().flatMap(name -> own.options(name).stream())))
        .map(Directive::name)
        .findFirst();
  }

  /** Returns the fault that the line alone shows, at a word of the Corefile or else at itself. */
  public Optional<Fault> asFault(Optional<Word> written) {
    String name = option.orElse(plugin);
    Word word = written.orElse(new Word(name, line.span()));
    Optional<PluginSyntax> syntax = PluginSyntax.of(plugin);
    List<Version> acceptedBy =
        KnownReleases.ALL.stream()
            .filter(
                release ->
                    syntax
                        .map(rows -> rows.in(release))
                        .filter(rows -> rows.exists() && (pluginMissing || rows.everHas(name)))
                        .isPresent())
            .toList();
    if (pluginMissing) {
      String hint =
          acceptedBy.isEmpty() && !PluginNames.EXTERNAL.contains(plugin)
              ? PluginNames.slip(plugin).orElse("")
              : "";
      return Optional.of(
          fault(
              Fault.Kind.PLUGIN,
              word,
              "there is no plugin " + Prose.quote(plugin) + hint,
              acceptedBy));
    }
    if (option.isPresent()) {
      Fault.Kind kind = acceptedBy.isEmpty() ? Fault.Kind.INVALID : Fault.Kind.OPTION;
      return Optional.of(
          fault(kind, word, plugin + " has no option " + Prose.quote(name), acceptedBy));
    }
    return line.message().contains("Error during parsing")
        ? Optional.of(fault(Fault.Kind.INVALID, word, plugin + " refuses its arguments", List.of()))
        : Optional.empty();
  }

  private Fault fault(Fault.Kind kind, Word word, String complaint, List<Version> acceptedBy) {
    return new Fault(kind, plugin, word, word, complaint, acceptedBy, List.of(), Optional.empty());
  }

  private static Optional<String> find(Pattern pattern, LogEntry.StartFailure line) {
    return pattern.matcher(line.message()).results().findFirst().map(found -> found.group(1));
  }
}
