package dev.whydns.parsers.netfilter;

import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits a line as iptables-restore does: only double quotes group, and escapes work only in them.
 */
final class RuleWords {
  private RuleWords() {}

  static List<Word> of(Span line) {
    String text = line.source().text();
    List<Word> words = new ArrayList<>();
    boolean template = false;
    int at = line.start();
    while (at < line.end()) {
      int start = at;
      while (at < line.end() && !isBlank(text.charAt(at)) && text.charAt(at) != '"') {
        template |= text.charAt(at) == '{' || text.charAt(at) == '<';
        at++;
      }
      String word = text.substring(start, at);
      if (at < line.end() && text.charAt(at) == '"') {
        StringBuilder quoted = new StringBuilder(word);
        for (at++; at < line.end() && text.charAt(at) != '"'; at++) {
          if (text.charAt(at) == '\\' && at + 1 < line.end()) {
            at++;
          }
          quoted.append(text.charAt(at));
        }
        at = Math.min(at + 1, line.end());
        word = quoted.toString();
      }
      if (at > start) {
        words.add(new Word(word, line.source().span(start, at)));
      } else {
        at++;
      }
    }
    return template && line.text().indexOf('"') < 0 ? Placeholders.join(words) : words;
  }

  private static boolean isBlank(char c) {
    return c == ' ' || c == '\t';
  }
}
