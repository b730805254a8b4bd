package dev.whydns.hosts;

import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.Optional;

/**
 * A line of a hosts file as written, without its comment: what stands for the address, and the
 * names.
 */
public record HostsLine(Word address, List<Word> names) {
  public HostsLine {
    names = List.copyOf(names);
  }

  static Optional<HostsLine> at(Span line) {
    int hash = line.text().indexOf('#');
    List<Word> words = (hash < 0 ? line : line.part(0, hash)).words();
    return words.isEmpty()
        ? Optional.empty()
        : Optional.of(new HostsLine(words.get(0), words.subList(1, words.size())));
  }

  public Span span() {
    return names.isEmpty()
        ? address.span()
        : address.span().through(names.get(names.size() - 1).span());
  }

  /** Tells whether a template's variable or a redacted address is on the line. */
  public boolean hasPlaceholder() {
    return Placeholders.isIn(address.text())
        || address.text().matches("<[a-zA-Z]++")
        || Placeholders.isTemplateLine(span().text())
        || names.stream().anyMatch(name -> Placeholders.isIn(name.text()));
  }

  @Override
  public String toString() {
    return span().text();
  }
}
