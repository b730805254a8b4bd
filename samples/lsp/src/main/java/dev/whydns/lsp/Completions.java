package dev.whydns.lsp;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.simulation.coredns.release.Vocabulary;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.Position;

/** The plugins and options that a Corefile's release has for the line at the cursor. */
final class Completions {
  private Completions() {}

  static List<CompletionItem> at(Document document, Position cursor) {
    int at = document.offsetOf(cursor);
    Span line = document.source().span(at, at).wholeLine();
    if (!document.source().text().substring(line.start(), at).matches("\\s*[\\w-]*")) {
      return List.of();
    }
    for (Place place : document.report().snapshot().places()) {
      for (CoreDnsInstance server : place.all(CoreDnsInstance.class)) {
        for (Map.Entry<Source, Boolean> file : filesOf(server.corefile()).entrySet()) {
          Span text = file.getKey().whole().original();
          if (document.holds(text) && reaches(text, line, at)) {
            Span above = text.source().span(text.start(), Math.max(text.start(), line.start()));
            return offers(server, openBlocks(above, file.getValue()));
          }
        }
      }
    }
    return List.of();
  }

  /** Returns each file, and whether it is imported into a server block. */
  private static Map<Source, Boolean> filesOf(Corefile corefile) {
    Map<Source, Boolean> files = new LinkedHashMap<>(Map.of(corefile.source(), false));
    corefile.blocks().forEach(block -> files.putIfAbsent(block.span().source(), false));
    for (ServerBlock block : corefile.blocks()) {
      for (Directive plugin : block.directives()) {
        files.putIfAbsent(plugin.span().source(), true);
      }
    }
    return files;
  }

  /** A YAML block's text ends before its last lines if these are blank. */
  private static boolean reaches(Span text, Span line, int at) {
    return text.start() <= line.end()
        && (at <= text.end() || text.source().text().substring(text.end(), at).isBlank());
  }

  /** Returns the first word of each block that is still open. Half-typed text has no tree. */
  private static List<String> openBlocks(Span above, boolean inBlock) {
    List<String> open = new ArrayList<>(inBlock ? List.of(".") : List.of());
    for (Word line : above.split("\n")) {
      List<Word> words = line.span().words();
      for (Word word : words) {
        if (word.text().startsWith("#")) {
          break;
        }
        if (word.is("{")) {
          open.add(words.get(0).text());
        } else if (word.is("}") && !open.isEmpty()) {
          open.remove(open.size() - 1);
        }
      }
    }
    return open;
  }

  private static List<CompletionItem> offers(CoreDnsInstance server, List<String> open) {
    String release =
        "CoreDNS " + server.release() + (server.version().isKnown() ? "" : " (assumed)");
    return switch (open.size()) {
      case 1 ->
          items(Vocabulary.plugins(server), CompletionItemKind.Module, "plugin of " + release);
      case 2 ->
          items(
              Vocabulary.options(server, open.get(1)),
              CompletionItemKind.Property,
              "option of " + open.get(1) + " in " + release);
      default -> List.of();
    };
  }

  private static List<CompletionItem> items(
      List<String> names, CompletionItemKind kind, String detail) {
    List<CompletionItem> items = new ArrayList<>();
    for (String name : names) {
      CompletionItem item = new CompletionItem(name);
      item.setKind(kind);
      item.setDetail(detail);
      items.add(item);
    }
    return items;
  }
}
