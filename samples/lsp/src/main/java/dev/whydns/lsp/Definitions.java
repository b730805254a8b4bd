package dev.whydns.lsp;

import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.netfilter.Chain;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.Table;
import dev.whydns.netfilter.Target;
import dev.whydns.netfilter.state.LoadedNftables;
import dev.whydns.netfilter.state.NftablesFile;
import dev.whydns.nftables.NftChain;
import dev.whydns.nftables.NftRule;
import dev.whydns.nftables.NftRuleset;
import dev.whydns.nftables.NftTable;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.view.View;
import dev.whydns.view.names.NeededName;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;

/** Where the chain, import or service that a line names is written. */
final class Definitions {
  private final Document document;
  private final Position cursor;
  private final List<Span> found = new ArrayList<>();

  private Definitions(Document document, Position cursor) {
    this.document = document;
    this.cursor = cursor;
  }

  static List<Location> at(Document document, Position cursor) {
    Definitions search = new Definitions(document, cursor);
    for (View view : document.check().views()) {
      HostNames.at(document, cursor, view).forEach(need -> search.addService(need, view));
      for (Place place : view.snapshot().places()) {
        place.all(CoreDnsInstance.class).forEach(search::addImports);
        Outline.rulesetsAt(place).forEach(rules -> rules.tables().forEach(search::addChains));
        place.all(NftablesFile.class).forEach(file -> search.addChains(file.ruleset()));
        LoadedNftables.at(place).forEach(search::addChains);
      }
    }
    if (search.found.isEmpty()) {
      return search.importsOnDisk();
    }
    return search.found.stream()
        .flatMap(span -> document.locationOf(span).stream())
        .distinct()
        .toList();
  }

  private void addService(NeededName need, View view) {
    HostNames.serviceOf(need, view).ifPresent(found::add);
  }

  private void addImports(CoreDnsInstance server) {
    server.corefile().imports().stream()
        .filter(imported -> isHere(imported.span()))
        .forEach(imported -> found.add(imported.value()));
  }

  /**
   * A folder does not say where its Corefile is installed, so the check leaves such an import open.
   */
  private List<Location> importsOnDisk() {
    int at = document.offsetOf(cursor);
    List<Word> words = document.source().span(at, at).wholeLine().words();
    if (words.size() < 2 || !words.get(0).is("import")) {
      return List.of();
    }
    List<Location> files = new ArrayList<>();
    try {
      Path pattern = Path.of(document.source().name()).resolveSibling(words.get(1).text());
      try (DirectoryStream<Path> matches =
          Files.newDirectoryStream(
              pattern.resolveSibling(""), String.valueOf(pattern.getFileName()))) {
        Range top = new Range(new Position(0, 0), new Position(0, 0));
        matches.forEach(file -> files.add(new Location(file.normalize().toUri().toString(), top)));
      }
    } catch (IOException | IllegalArgumentException nothingThere) {
      return List.of();
    }
    files.sort(Comparator.comparing(Location::getUri));
    return files;
  }

  private void addChains(Table table) {
    for (Chain chain : table.chains()) {
      for (FirewallRule rule : chain.rules()) {
        if (isHere(rule.span())) {
          rule.target()
              .flatMap(target -> chainOf(target.value()))
              .flatMap(table::chain)
              .ifPresent(called -> found.add(called.span()));
        }
      }
    }
  }

  private void addChains(NftRuleset rules) {
    for (NftTable table : rules.tables()) {
      for (NftChain chain : table.chains()) {
        for (NftRule rule : chain.rules()) {
          if (isHere(rule.span()) || document.holdsAt(rule.span(), cursor)) {
            rule.targets().stream()
                .flatMap(target -> chainOf(target).flatMap(table::chain).stream())
                .forEach(called -> found.add(called.span()));
          }
        }
      }
    }
  }

  private static Optional<String> chainOf(Target target) {
    if (target instanceof Target.Jump jump) {
      return Optional.of(jump.chain());
    }
    return target instanceof Target.Goto jump ? Optional.of(jump.chain()) : Optional.empty();
  }

  private boolean isHere(Span span) {
    return document.holdsAt(span, cursor.getLine());
  }
}
