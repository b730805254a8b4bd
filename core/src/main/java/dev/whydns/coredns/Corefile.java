package dev.whydns.coredns;

import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.List;

/** A CoreDNS configuration as written, with its snippets and supplied imports spliced in. */
public interface Corefile {
  /** Returns the main file. */
  Source source();

  /** Returns the server blocks in the order in which CoreDNS reads them. */
  List<ServerBlock> blocks();

  /**
   * Returns what may stand for more server blocks: imports that were not supplied, and template
   * lines.
   */
  List<Word> gaps();

  /** Returns the start of each snippet or file that was spliced in, at the import that names it. */
  default List<Located<Span>> imports() {
    return List.of();
  }

  /** Returns the paths of the imports that were not supplied. A path may hold a wildcard. */
  List<FilePath> wantedFiles();

  /** Returns the names of the environment variables that were used and not supplied. */
  List<String> wantedVariables();

  /** Tells whether a template's statements decide which lines reach the real file. */
  boolean isTemplate();

  /** Tells whether the syntax alone makes CoreDNS refuse the file. */
  boolean isMalformed();

  /**
   * Tells whether a word stands for a value that was not given: an unresolved {@code {$VAR}}, a
   * template's variable, a redacted address or words that a paste leaves out. The {@code template}
   * plugin's own <code>{{ }}</code> looks the same.
   */
  static boolean isUnknown(Word word) {
    int variable = word.text().indexOf("{$");
    return (variable >= 0 && word.text().indexOf('}', variable) > variable + 2)
        || Placeholders.isIn(word.text())
        || Placeholders.isElision(word.text());
  }
}
