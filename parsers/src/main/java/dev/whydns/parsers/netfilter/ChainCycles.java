package dev.whydns.parsers.netfilter;

import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Finds chains that lead back to themselves, without recursion. */
final class ChainCycles {
  enum Progress {
    UNSEEN,
    OPEN,
    DONE
  }

  private ChainCycles() {}

  /** The kernel refuses only a cycle that a built-in chain leads to. */
  static List<Problem> in(List<ChainDraft> chains) {
    List<Problem> problems = new ArrayList<>();
    Deque<ChainDraft> path = new ArrayDeque<>();
    for (boolean builtIn : List.of(true, false)) {
      for (ChainDraft root : chains) {
        if (root.searched == Progress.UNSEEN && root.builtIn == builtIn) {
          root.searched = Progress.OPEN;
          path.addLast(root);
          while (!path.isEmpty()) {
            step(path, builtIn ? Severity.ERROR : Severity.WARNING, problems);
          }
        }
      }
    }
    return problems;
  }

  /** Goes into the next chain that the last one of the path leads to, or else back out of it. */
  private static void step(Deque<ChainDraft> path, Severity severity, List<Problem> problems) {
    ChainDraft chain = path.getLast();
    while (chain.rulesSearched < chain.size()) {
      int rule = chain.rulesSearched++;
      ChainDraft callee = chain.calleeOf(rule);
      if (callee != null && callee.searched == Progress.OPEN) {
        problems.add(
            new Problem(
                severity,
                chain.rules().get(rule).span(),
                "this rule of "
                    + Prose.quote(chain.name)
                    + " leads back to "
                    + Prose.quote(callee.name)
                    + "; the kernel refuses a cycle of chains"
                    + (severity == Severity.ERROR ? "" : " once a built-in chain leads to it")));
      } else if (callee != null && callee.searched == Progress.UNSEEN) {
        callee.searched = Progress.OPEN;
        path.addLast(callee);
        return;
      }
    }
    path.removeLast().searched = Progress.DONE;
  }
}
