package dev.whydns.lsp;

import dev.whydns.machine.Libc;
import dev.whydns.machine.Release;
import dev.whydns.net.IpAddress;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvLine;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Located;
import dev.whydns.source.Version;
import dev.whydns.text.Prose;
import dev.whydns.trace.Lookup;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The lines of resolv.conf, and what glibc, musl and Go each take from them. */
final class ResolvItems {
  private ResolvItems() {}

  static Stream<Item> of(ResolvConf conf, Place place) {
    return conf.lines().stream()
        .filter(line -> !line.isComment())
        .map(
            line ->
                Item.of(line.span().trim().text(), line.span(), () -> meaning(conf, line, place))
                    .passedBy(Stream.of(Lookup.of("example.com.").from(place))));
  }

  private static List<String> meaning(ResolvConf conf, ResolvLine line, Place place) {
    Version glibc =
        Release.versionOr(place, Program.GLIBC, Libc.CURRENT_GLIBC, Assumption.CURRENT_GLIBC)
            .value()
            .orElseThrow();
    Map<String, List<ResolvReader>> alike = new LinkedHashMap<>();
    for (ResolvReader reader :
        List.of(ResolvReader.glibc(glibc), ResolvReader.musl(), ResolvReader.go())) {
      alike
          .computeIfAbsent(reading(reader.read(conf), line), reading -> new ArrayList<>())
          .add(reader);
    }
    return alike.entrySet().stream()
        .map(entry -> Prose.list(entry.getValue()) + ": " + entry.getKey())
        .toList();
  }

  private static String reading(ResolverSettings settings, ResolvLine line) {
    List<String> effects = new ArrayList<>();
    List<Located<IpAddress>> servers = settings.nameservers();
    for (int i = 0; i < servers.size(); i++) {
      if (line.span().contains(servers.get(i).span())) {
        effects.add(servers.get(i).value() + " is server " + (i + 1) + " of " + servers.size());
      }
    }
    if (settings.search().stream().anyMatch(domain -> line.span().contains(domain.span()))) {
      effects.add(
          "a name with fewer than "
              + Prose.count(settings.ndots(), "dot", "dots")
              + " is first tried under "
              + Prose.list(Located.values(settings.search())));
    }
    settings.optionWords().stream()
        .map(word -> word.text().split(":", 2)[0])
        .filter(name -> settings.optionSpan(name).filter(line.span()::contains).isPresent())
        .forEach(name -> effects.add(option(name, settings)));
    settings.discards().stream()
        .filter(discard -> line.span().contains(discard.word().span()))
        .forEach(discard -> effects.add(discard.explanation()));
    return effects.isEmpty()
        ? "no effect on which names are asked of whom"
        : String.join("; ", effects);
  }

  private static String option(String name, ResolverSettings settings) {
    return switch (name) {
      case "ndots" ->
          "a name with fewer than "
              + Prose.count(settings.ndots(), "dot", "dots")
              + " tries the search list first";
      case "timeout" -> "the timeout is " + settings.timeoutSeconds() + " s";
      case "attempts" -> "a query is tried " + Prose.count(settings.attempts(), "time", "times");
      default -> name + " is on";
    };
  }
}
