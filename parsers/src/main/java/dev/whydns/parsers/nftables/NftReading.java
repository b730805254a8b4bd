package dev.whydns.parsers.nftables;

import dev.whydns.source.Limit;
import dev.whydns.source.Problem;
import dev.whydns.source.Span;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The problems that one parse has found, and the work that its limits still allow. */
final class NftReading {
  /** Ends a parse that has passed a limit. */
  static final class PastLimit extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Problem problem;

    private PastLimit(Span span, String why) {
      super(why, null, false, false);
      problem = Problem.error(span, "this ruleset is not read: " + why);
    }

    Problem problem() {
      return problem;
    }
  }

  private final NftOptions options;
  private final Set<Problem> problems = new LinkedHashSet<>();
  private long words;
  private int includes;

  NftReading(NftOptions options) {
    this.options = options;
  }

  NftOptions options() {
    return options;
  }

  List<Problem> problems() {
    return List.copyOf(problems);
  }

  /** Notes why nft would refuse a file. A listing is loaded, whatever became of its text. */
  void refuse(Span span, String why) {
    if (!options.listing) {
      problems.add(Problem.error(span, why));
    }
  }

  void warn(Span span, String message) {
    if (!options.listing) {
      problems.add(Problem.warning(span, message));
    }
  }

  void countWords(int count, Span at) {
    words += count;
    require(words, Limit.RULESET_SIZE, at, "written out, it has more than %s words");
  }

  void countInclude(Span at) {
    require(++includes, Limit.IMPORTS, at, "it includes more than %s files");
  }

  void checkDepth(int depth, Span at) {
    require(depth, Limit.NESTING, at, "it is nested deeper than %s levels");
  }

  private void require(long used, Limit limit, Span at, String why) {
    if (used > options.limits.get(limit)) {
      throw new PastLimit(at, why.formatted(options.limits.describe(limit)));
    }
  }
}
