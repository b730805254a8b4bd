package dev.whydns.simulation.coredns.release;

import static java.util.stream.Collectors.toSet;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All lines of one plugin in one server block, which CoreDNS hands to the plugin together. */
record PluginLines(ServerBlock block, PluginSyntax syntax, List<Directive> directives) {
  /** What one release makes of the lines. */
  record Verdict(List<Objection> objections, Predicate<Word> accepts) {}

  Verdict in(Version release) {
    if (!syntax.in(release).exists()) {
      return new Verdict(List.of(), setting -> false);
    }
    SetupReader reader = new SetupReader(syntax, release, tokens());
    List<Objection> crossed =
        reader.stanzas().stream()
            .filter(stanza -> reader.accepts(stanza.name().word()))
            .flatMap(stanza -> CrossChecks.of(stanza, block, release))
            .toList();
    return new Verdict(
        Stream.concat(reader.objections().stream(), crossed.stream()).toList(),
        setting ->
            reader.accepts(setting)
                && crossed.stream().noneMatch(o -> o.setting().equals(setting)));
  }

  /** Keeps the lines that decide whether other releases share these objections. */
  PluginLines concerning(List<Objection> objections) {
    Set<Word> settings = objections.stream().map(Objection::setting).collect(toSet());
    Stream<Directive> concerned =
        directives.stream()
            .skip(1)
            .filter(
                line -> line.lines().stream().flatMap(List::stream).anyMatch(settings::contains));
    return new PluginLines(
        block, syntax, Stream.concat(Stream.of(directives.get(0)), concerned).toList());
  }

  private List<SetupWord> tokens() {
    List<SetupWord> tokens = new ArrayList<>();
    for (Directive directive : directives) {
      List<List<Word>> lines = directive.lines();
      for (int row = 0; row < lines.size(); row++) {
        List<Word> line = lines.get(row);
        for (int column = 0; column < line.size(); column++) {
          Word word = line.get(column);
          tokens.add(new SetupWord(word, column == 0, Corefile.isUnknown(word)));
          if (row == 0 && word.is("{")) {
            directive.gaps().forEach(gap -> tokens.add(new SetupWord(gap, true, true)));
          }
        }
      }
    }
    return directives.get(0).name().is("rewrite") ? RewriteLines.asOptions(tokens) : tokens;
  }
}
