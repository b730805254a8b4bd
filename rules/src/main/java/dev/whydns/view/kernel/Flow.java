package dev.whydns.view.kernel;

import dev.whydns.source.Evidence;
import dev.whydns.trace.Trace;
import java.util.List;

/** One kind of query through one kernel, and what the input says of it. */
public interface Flow {
  Transit transit();

  /** Returns the lookups that send it; none if it comes from a log, or from the node's role. */
  List<Trace> traces();

  /** Returns the lines that make the sender ask this server. */
  List<Evidence> why();

  /** Returns the failures that were seen, and that its loss would account for. */
  List<Evidence> symptoms();

  /** Tells whether such a query was seen to get a reply. */
  boolean isSeenToWork();
}
