package dev.whydns.parsers.docker;

import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables that Compose fills into its files. One that is not set takes its default. */
record DotEnv(Map<String, Word> variables) {
  static final DotEnv NONE = new DotEnv(Map.of());

  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\s*+(?:export )?(\\w++) *+= *+(?:\"([^\"]*+)\"|'([^']*+)'|(\\S*+))");
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\$|\\$(\\w++)|\\$\\{(\\w++)(?:(:?-)([^${}]*+)|:?\\?[^{}]*+)?\\}");

  static DotEnv parse(Source text) {
    Map<String, Word> variables = new LinkedHashMap<>();
    for (Span line : text.lines()) {
      Matcher found = ASSIGNMENT.matcher(line.text());
      if (found.lookingAt()) {
        int value = found.start(2) >= 0 ? 2 : found.start(3) >= 0 ? 3 : 4;
        variables.put(found.group(1), Word.at(line.part(found.start(value), found.end(value))));
      }
    }
    return new DotEnv(variables);
  }

  /** Fills variables in. One that is not known stays, and so reads as a placeholder. */
  Word fill(Word word) {
    Matcher variable = VARIABLE.matcher(word.text());
    if (variable.matches()) {
      return valueOf(variable, word).orElse(word);
    }
    if (!variable.find(0) || word.text().length() != word.span().length()) {
      return word;
    }
    NestedSourceBuilder filled = word.span().source().nested("the value");
    int start = word.span().start();
    int done = start;
    do {
      String value = valueOf(variable, word).map(Word::text).orElse(variable.group());
      filled.copy(done, start + variable.start());
      done = start + variable.end();
      filled.replace(start + variable.start(), done, value);
    } while (variable.find());
    return Word.at(filled.copy(done, word.span().end()).build().whole());
  }

  /** Moves a part of a filled value to the line that sets it, if it came from a variable. */
  Word whereSet(Word part) {
    Word written = Word.at(part.span().original());
    Matcher variable = VARIABLE.matcher(written.text());
    if (!variable.matches()) {
      return part;
    }
    Word value = fill(written);
    int at = value.text().indexOf(part.text());
    return at < 0 ? part : value.part(at, at + part.text().length());
  }

  private Optional<Word> valueOf(MatchResult variable, Word within) {
    if (variable.group().equals("$$")) {
      return Optional.empty();
    }
    Word value = variables.get(variable.group(variable.group(1) == null ? 2 : 1));
    boolean unset = value == null || (value.is("") && ":-".equals(variable.group(3)));
    return unset && variable.group(4) != null
        ? Optional.of(within.part(variable.start(4), variable.end(4)))
        : Optional.ofNullable(value);
  }
}
