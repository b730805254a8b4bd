package dev.whydns.simulation.coredns.release;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.log.LogEntry;
import dev.whydns.source.Evidence;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a log says that CoreDNS refused. It outranks the tables: it shows the real build and
 * release.
 *
 * @param option the option that the plugin did not know, if the line names one
 */
public record LoggedRefusal(
    LogEntry.StartFailure line, String plugin, boolean pluginMissing, Optional<String> option) {

  public static Optional<LoggedRefusal> of(LogEntry.StartFailure line) {
    return line.plugin()
        .filter(any -> !line.isDueTo(LogEntry.Obstacle.REPEAT))
        .map(plugin -> new LoggedRefusal(line, plugin, line.lacksPlugin(), line.option()));
  }

  public Evidence evidence() {
    return line.evidence();
  }

  public boolean shows(LineFault fault) {
    return fault.plugin().equals(plugin)
        && pluginMissing == (fault.kind() == LineFault.Kind.PLUGIN)
        && option.map(fault.word()::is).orElse(fault.kind() != LineFault.Kind.DEPRECATED);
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
  public Optional<LineFault> asFault(Optional<Word> written) {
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
              LineFault.Kind.PLUGIN,
              word,
              "there is no plugin " + Prose.quote(plugin) + hint,
              acceptedBy));
    }
    if (option.isPresent()) {
      LineFault.Kind kind = acceptedBy.isEmpty() ? LineFault.Kind.INVALID : LineFault.Kind.OPTION;
      return Optional.of(
          fault(kind, word, plugin + " has no option " + Prose.quote(name), acceptedBy));
    }
    return line.isParseError()
        ? Optional.of(
            fault(LineFault.Kind.INVALID, word, plugin + " refuses its arguments", List.of()))
        : Optional.empty();
  }

  private LineFault fault(
      LineFault.Kind kind, Word word, String complaint, List<Version> acceptedBy) {
    return new LineFault(
        kind,
        plugin,
        word,
        word,
        complaint,
        Optional.empty(),
        acceptedBy,
        List.of(),
        Optional.empty(),
        List.of(evidence()));
  }
}
