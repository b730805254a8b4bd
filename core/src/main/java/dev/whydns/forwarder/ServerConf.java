package dev.whydns.forwarder;

import com.google.common.base.Ascii;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A configuration file of unbound or BIND, as written.
 *
 * @param incomplete whether a template, a filter or a syntax error may hide statements
 */
public record ServerConf(
    Software software, FilePath path, List<Statement> statements, boolean incomplete, Span span) {
  /**
   * A keyword with its arguments, and in BIND the lists in braces among them. An element of such a
   * list is a statement too, and has no words if it is itself a list.
   */
  public record Statement(List<Word> words, List<List<Statement>> lists, Span span) {
    /** Returns a word in lower case, or nothing if there are not so many. */
    public String word(int index) {
      return index < words.size() ? Ascii.toLowerCase(words.get(index).text()) : "";
    }

    public String keyword() {
      return word(0);
    }

    /** Returns the first list. */
    public List<Statement> body() {
      return lists.isEmpty() ? List.of() : lists.get(0);
    }

    /** Returns the file or pattern that this names, if it is an include. */
    public Optional<String> included() {
      return keyword().startsWith("include") && words.size() == 2
          ? Optional.of(words.get(1).text())
          : Optional.empty();
    }

    /** Returns this statement and all within it. */
    public Stream<Statement> flattened() {
      return Stream.concat(
          Stream.of(this), lists.stream().flatMap(List::stream).flatMap(Statement::flattened));
    }
  }

  public ServerConf {
    statements = List.copyOf(statements);
  }
}
