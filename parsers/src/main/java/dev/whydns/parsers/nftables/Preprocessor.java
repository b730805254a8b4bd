package dev.whydns.parsers.nftables;

import dev.whydns.parsers.nftables.Lexeme.Kind;
import dev.whydns.parsers.shell.Glob;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.text.Prose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Carries out {@code include} and {@code define}, which may stand in any block. */
final class Preprocessor {
  private static final FilePath INCLUDE_FOLDER = FilePath.of("/etc");
  private static final int DEEPEST_INCLUDE = 16;

  private final NftReading reading;
  private final Deque<Map<String, List<Lexeme>>> scopes = new ArrayDeque<>();
  private final List<Located<FilePath>> includes = new ArrayList<>();
  private int openIncludes;
  private boolean missedText;

  Preprocessor(NftReading reading) {
    this.reading = reading;
  }

  List<Located<FilePath>> includes() {
    return List.copyOf(includes);
  }

  /** Tells whether text that was not supplied may have defined or made something. */
  boolean missedText() {
    return missedText;
  }

  /** Hands on the statements of a block. An include that was not supplied becomes one hole. */
  void forEach(List<List<Lexeme>> block, Consumer<Phrase> reader) {
    scopes.push(new HashMap<>());
    read(block, reader);
    scopes.pop();
  }

  private void read(List<List<Lexeme>> lines, Consumer<Phrase> reader) {
    for (List<Lexeme> line : lines) {
      Phrase phrase = new Phrase(line);
      if (phrase.take("include")) {
        include(phrase, reader);
      } else if (phrase.take("undefine")) {
        String name = "$" + phrase.name();
        scopes.forEach(scope -> scope.remove(name));
      } else if (phrase.take("define") || phrase.take("redefine")) {
        define(phrase, line.get(0).is("define"));
      } else {
        missedText |= line.get(0).kind() == Kind.HOLE;
        reader.accept(new Phrase(substitute(line, false)));
      }
    }
  }

  private void define(Phrase phrase, boolean mustBeNew) {
    Lexeme name = phrase.next();
    if (!phrase.take("=") || !phrase.hasMore()) {
      reading.refuse(phrase.span(), "a definition is written 'define NAME = VALUE'");
      return;
    }
    List<Lexeme> value = expand(phrase.rest());
    if (scopes.getFirst().put("$" + name.text(), value) != null && mustBeNew && !missedText) {
      reading.refuse(name.span(), Prose.quote(name.text()) + " is already defined; use 'redefine'");
    }
  }

  /** Fills in the variables of a value or rule, down to those in its sets. */
  List<Lexeme> expand(List<Lexeme> words) {
    return substitute(words, true);
  }

  /** The braces of a block have a scope of their own, so they wait until the block is read. */
  private List<Lexeme> substitute(List<Lexeme> words, boolean inBraces) {
    List<Lexeme> filled = new ArrayList<>(words.size());
    for (Lexeme word : words) {
      if (word.kind() == Kind.VARIABLE) {
        valueOf(word).forEach(part -> filled.add(part.at(word.span())));
      } else if (inBraces
          && word.isBraces()
          && word.span().text().indexOf('$') >= 0
          && isWritten(word)) {
        List<List<Lexeme>> lines = word.lines().stream().map(this::expand).toList();
        filled.add(new Lexeme(word.kind(), word.text(), word.span(), lines));
      } else {
        filled.add(word);
      }
    }
    return filled;
  }

  /** Braces that came out of a variable are filled in already. */
  private static boolean isWritten(Lexeme braces) {
    return braces.span().source().text().charAt(braces.span().start()) == '{';
  }

  private List<Lexeme> valueOf(Lexeme variable) {
    for (Map<String, List<Lexeme>> scope : scopes) {
      List<Lexeme> value = scope.get(variable.text());
      if (value != null) {
        reading.countWords(value.size(), variable.span());
        return value;
      }
    }
    if (!missedText) {
      reading.refuse(variable.span(), Prose.quote(variable.text()) + " is not defined");
    }
    return List.of(Lexeme.of(Kind.HOLE, variable.text(), variable.span()));
  }

  private void include(Phrase phrase, Consumer<Phrase> reader) {
    Lexeme pattern = phrase.next();
    if (pattern.kind() != Kind.QUOTED) {
      reading.refuse(phrase.span(), "'include' needs a path in double quotes");
      return;
    }
    if (openIncludes == DEEPEST_INCLUDE) {
      reading.refuse(phrase.span(), "nft follows includes only " + DEEPEST_INCLUDE + " deep");
      return;
    }
    FilePath path = INCLUDE_FOLDER.resolve(pattern.text());
    includes.add(new Located<>(path, pattern.span()));
    Glob glob = new Glob(path.toString());
    boolean found = false;
    reading.countWords(reading.options().files.size(), phrase.span());
    for (Map.Entry<FilePath, Source> file : reading.options().files.entrySet()) {
      if (glob.matches(file.getKey().toString())) {
        found = true;
        reading.countInclude(phrase.span());
        openIncludes++;
        read(NftLexer.read(file.getValue(), scopes.size() - 1, reading), reader);
        openIncludes--;
      }
    }
    boolean whole = glob.isAllowed() && reading.options().wholeFolders.contains(path.folder());
    if (!found && whole && !glob.hasWildcard()) {
      reading.refuse(pattern.span(), path + " does not exist");
    } else if (!whole && (!found || glob.hasWildcard())) {
      missedText = true;
      reader.accept(new Phrase(List.of(Lexeme.of(Kind.HOLE, "include", phrase.span()))));
    }
  }
}
