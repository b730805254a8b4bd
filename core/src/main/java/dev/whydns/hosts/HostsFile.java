package dev.whydns.hosts;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Source;
import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.stream.Stream;

/**
 * A hosts file. Block lists run to 200,000 lines, so it keeps only the text and an index, and
 * rebuilds lines on demand.
 */
public final class HostsFile {
  private final Source source;
  private final HostsIndex index;

  private HostsFile(Source source) {
    this.source = source;
    index = new HostsIndex(source);
  }

  /** Indexes a text. */
  public static HostsFile of(Source source) {
    return new HostsFile(source);
  }

  public Source source() {
    return source;
  }

  /** Returns every line but blank ones and comments. */
  public Stream<HostsLine> lines() {
    return source.lines().stream().flatMap(line -> HostsLine.at(line).stream());
  }

  /**
   * Returns the lines that hold a name, whatever its case or final dot, and whether or not they are
   * valid.
   */
  public List<HostsLine> linesNaming(DomainName name) {
    return index
        .naming(name)
        .mapToObj(this::lineAt)
        .filter(
            line -> line.names().stream().anyMatch(word -> DomainName.of(word.text()).equals(name)))
        .toList();
  }

  /**
   * Returns the entries, of both families and in order, that a program matches for a name as it was
   * typed.
   */
  public List<HostsEntry> lookUp(String name, HostsReader reader) {
    return index
        .naming(DomainName.of(name))
        .mapToObj(this::lineAt)
        .filter(line -> line.names().stream().anyMatch(word -> reader.matches(word, name)))
        .flatMap(line -> reader.read(line).stream())
        .toList();
  }

  /** Returns the entries, in order, that give a name to an address. */
  public List<HostsEntry> lookUp(IpAddress address, HostsReader reader) {
    return index
        .holding(address)
        .mapToObj(this::lineAt)
        .flatMap(line -> reader.read(line).stream())
        .filter(entry -> entry.address().value().unmapped().equals(address.unmapped()))
        .toList();
  }

  /** Tells whether a template or a filtered paste may hide an entry for a name. */
  public boolean mayHide(DomainName name) {
    List<HostsLine> naming = linesNaming(name);
    return naming.isEmpty()
        ? !source.wouldShow("192.0.2.1 " + name) || irregular().anyMatch(HostsFile::mayNameAnything)
        : naming.stream()
            .anyMatch(
                line ->
                    Placeholders.isIn(line.address().text())
                        || Placeholders.isTemplateLine(line.span().text()));
  }

  /**
   * Returns the lines that a program skips, or from which it cannot take the names that were meant.
   */
  public Stream<HostsFault> faults(HostsReader reader) {
    return irregular()
        .filter(line -> !line.hasPlaceholder())
        .flatMap(line -> HostsFault.in(line, reader).stream());
  }

  private static boolean mayNameAnything(HostsLine line) {
    return Placeholders.isTemplateLine(line.span().text())
        || line.names().stream().anyMatch(name -> Placeholders.isIn(name.text()));
  }

  private Stream<HostsLine> irregular() {
    return index.irregular().mapToObj(this::lineAt);
  }

  private HostsLine lineAt(int start) {
    int feed = source.text().indexOf('\n', start);
    return HostsLine.at(source.span(start, feed < 0 ? source.text().length() : feed)).orElseThrow();
  }

  @Override
  public String toString() {
    return "hosts file " + source;
  }
}
