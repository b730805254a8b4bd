package dev.whydns.template;

import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Recognises text that stands for a value which whydns was not given. */
public final class Placeholders {
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "\\{\\{|\\{%|<%|\\$\\{|\\$\\(|^\\$[A-Za-z_]|__[A-Z][A-Z_0-9]{0,80}__|^<[\\w"
              + " -]{2,80}>|^@[A-Z_]{2,80}@|^\\[?(?i:redacted)\\]?$|REDACTED|\\*{3}|^[xX]{2}(?::[xX]{2}){5}$");
  private static final Pattern REDACTED_ADDRESS =
      Pattern.compile(
          "(?=.{0,40}[xXyYzZ*])(?:(?:[0-9xXyYzZ*]{1,4}\\.){3}[0-9xXyYzZ*]{1,4}"
              + "|(?:[0-9a-fA-FxX*]{0,4}:){2,7}[0-9a-fA-FxX*]{0,4})(?:[/:]\\d{1,5})?");
  private static final Pattern CUT_ADDRESS =
      Pattern.compile("\\d{1,3}(?:\\.\\d{1,3}){0,2}\\.?(?:\\.{3}|…|<[\\w -]++>)");
  private static final Pattern TEMPLATE_STATEMENT =
      Pattern.compile("\\s*+(?:\\{%|\\{#|<%[^=]|%\\{|\\{\\{)");

  private static final Pattern ELISION =
      Pattern.compile("[\\[(<]?(?:\\.{3,}+|…++)[\\])>]?|[\\[<]snip[\\]>]");

  private Placeholders() {}

  /** Tells whether a word is the mark that people put where they leave lines out. */
  public static boolean isElision(String word) {
    return ELISION.matcher(word).matches();
  }

  /** Tells whether a word holds a template's variable or a redacted address. */
  public static boolean isIn(String word) {
    boolean marked = mayBeMarked(word);
    boolean redacted = mayBeRedacted(word);
    return ((marked || redacted) && PLACEHOLDER.matcher(word).find())
        || (marked && CUT_ADDRESS.matcher(word).matches())
        || (redacted && REDACTED_ADDRESS.matcher(word).matches());
  }

  // These two spare nearly every word the patterns.
  private static boolean mayBeMarked(String word) {
    for (int at = 0; at < word.length(); at++) {
      char c = word.charAt(at);
      if (c == '<'
          || c == '$'
          || c == '_'
          || c == '@'
          || c == '*'
          || c == '…'
          || (c == '{' && (word.startsWith("{{", at) || word.startsWith("{%", at)))
          || (c == 'R' && word.startsWith("REDACTED", at))) {
        return true;
      }
    }
    return word.endsWith("...")
        || word.regionMatches(true, word.startsWith("[") ? 1 : 0, "redacted", 0, 8);
  }

  private static boolean mayBeRedacted(String word) {
    boolean masked = false;
    for (int at = 0; at < word.length(); at++) {
      char c = Character.toLowerCase(word.charAt(at));
      if (c > 'f' && c < 'x') {
        return false;
      }
      masked |= c >= 'x' || c == '*';
    }
    return masked;
  }

  /** Tells whether a line opens with a template's own syntax, and so may become any lines. */
  public static boolean isTemplateLine(String line) {
    return (line.indexOf('{') >= 0 || line.indexOf('<') >= 0)
        && TEMPLATE_STATEMENT.matcher(line).lookingAt();
  }

  /** Joins the words of {@code {{ item }}} and its like into one. */
  public static List<Word> join(List<Word> words) {
    for (Word word : words) {
      if (opens(word.text())) {
        return joinOpened(words);
      }
    }
    return words;
  }

  private static List<Word> joinOpened(List<Word> words) {
    List<Word> joined = new ArrayList<>(words.size());
    Span open = null;
    for (Word word : words) {
      boolean closes =
          word.text().contains("}}")
              || word.text().contains("%>")
              || word.text().endsWith(">")
              || word.text().contains("%}");
      if (open == null && !closes && opens(word.text())) {
        open = word.span();
      } else if (open == null) {
        joined.add(word);
      } else if (closes) {
        joined.add(Word.at(open.through(word.span())));
        open = null;
      }
    }
    if (open != null) {
      joined.add(Word.at(open.through(words.get(words.size() - 1).span())));
    }
    return List.copyOf(joined);
  }

  private static boolean opens(String word) {
    return (word.indexOf('{') >= 0 && (word.contains("{{") || word.contains("{%")))
        || (word.indexOf('<') >= 0 && (word.contains("<%") || word.matches("<[a-zA-Z]++")));
  }
}
