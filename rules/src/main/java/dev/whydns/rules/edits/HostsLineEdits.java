package dev.whydns.rules.edits;

import dev.whydns.nss.NssCriterion;
import dev.whydns.nss.NssLine;
import dev.whydns.nss.NssSource;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import dev.whydns.view.PlaceView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Edits of the hosts line of nsswitch.conf. */
public final class HostsLineEdits {
  private HostsLineEdits() {}

  /** Adds a source at the end of the line in effect at a place. */
  public static List<Edit> addLast(PlaceView here, String module) {
    return lineAt(here)
        .map(line -> List.of(Edit.insertAfter(endOf(line), " " + module)))
        .orElse(List.of());
  }

  /** Moves a source, with its brackets, to the end. */
  public static List<Edit> moveLast(PlaceView here, NssSource source) {
    Span whole = withCriteria(source);
    return Words.together(List.of(List.of(Edit.deleteWords(whole)), addLast(here, whole.text())));
  }

  public static List<Edit> filesFirst(NssLine line) {
    if (line.sources().isEmpty() || line.sources().get(0).is("files")) {
      return List.of();
    }
    List<Edit> edits =
        new ArrayList<>(List.of(Edit.insertBefore(line.sources().get(0).span(), "files ")));
    for (NssSource source : line.sources()) {
      if (source.is("files")) {
        edits.add(Edit.deleteWords(withCriteria(source)));
      }
    }
    return edits;
  }

  /** Takes a source off the line, or puts dns in its place if the line lacks that. */
  public static List<Edit> leaveToDns(PlaceView here, NssSource source) {
    boolean listsDns = here.hostsOrder().filter(order -> order.lists("dns")).isPresent();
    Span whole = withCriteria(source);
    return List.of(listsDns ? Edit.deleteWords(whole) : Edit.replace(whole, "dns"));
  }

  public static List<Edit> deleteCriteria(NssSource source) {
    Span whole = withCriteria(source);
    return List.of(Edit.replace(whole.part(source.span().length(), whole.length()), ""));
  }

  /** Returns a source with its brackets. */
  public static Span withCriteria(NssSource source) {
    Span last =
        source.criteria().stream().map(NssCriterion::span).reduce(source.span(), Span::through);
    Span rest = last.source().span(last.end(), Math.max(last.end(), last.wholeLine().end())).trim();
    return !source.criteria().isEmpty() && rest.text().startsWith("]")
        ? last.through(rest.part(0, 1))
        : last;
  }

  private static Optional<NssLine> lineAt(PlaceView here) {
    return here.hostsOrder().flatMap(order -> order.chain().line());
  }

  /** glibc reads a trailing comment as more sources, which is not what its author meant. */
  private static Span endOf(NssLine line) {
    Span whole = line.span().wholeLine();
    int comment = whole.text().indexOf('#');
    return (comment < 0 ? whole : whole.part(0, comment)).trim();
  }
}
