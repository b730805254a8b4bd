package dev.whydns.simulation.coredns.release;

import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;

/**
 * The rewrite plugin joins the words of its line and its block into one rule. This recasts each
 * rule as the one option of a block, so that the table can describe it.
 */
final class RewriteLines {
  private RewriteLines() {}

  static List<SetupWord> asOptions(List<SetupWord> tokens) {
    List<SetupWord> recast = new ArrayList<>();
    int at = 0;
    while (at < tokens.size()) {
      SetupWord name = tokens.get(at++);
      List<SetupWord> rule = new ArrayList<>();
      while (at < tokens.size() && !tokens.get(at).startsLine() && !tokens.get(at).is("{")) {
        rule.add(tokens.get(at++));
      }
      if (at < tokens.size() && tokens.get(at).is("{") && !tokens.get(at).startsLine()) {
        // After two arguments the block is not read, and its brace passes for the next rewrite.
        boolean read = rule.size() < 2;
        for (at += read ? 1 : 0; at < tokens.size() && !tokens.get(at).is("}"); at++) {
          rule.add(tokens.get(at));
        }
        at++;
      }
      if (!rule.isEmpty() && isMode(rule.get(0))) {
        rule.remove(0);
      }
      recast.add(name);
      recast.add(brace("{", name, false));
      for (int index = 0; index < rule.size(); index++) {
        SetupWord word = rule.get(index);
        recast.add(new SetupWord(word.word(), index == 0, word.unknown()));
      }
      recast.add(brace("}", name, true));
    }
    return recast;
  }

  private static boolean isMode(SetupWord word) {
    return word.text().equalsIgnoreCase("stop") || word.text().equalsIgnoreCase("continue");
  }

  private static SetupWord brace(String text, SetupWord near, boolean startsLine) {
    return new SetupWord(new Word(text, near.word().span()), startsLine, false);
  }
}
