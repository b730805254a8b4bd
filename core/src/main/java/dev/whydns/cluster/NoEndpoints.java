package dev.whydns.cluster;

import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Decision;
import java.util.List;
import java.util.Optional;

/** A port of a Service has no ready endpoint. As a step: a query is sent there. */
public interface NoEndpoints extends Decision {
  /** Why a Service leads nowhere. */
  final class Reason {
    public static final Reason NO_SUCH_PORT = new Reason("no such port");
    public static final Reason TARGET_PORT_UNMATCHED = new Reason("target port unmatched");
    public static final Reason SELECTOR_UNMATCHED = new Reason("selector unmatched");
    public static final Reason SCALED_TO_ZERO = new Reason("scaled to zero");
    public static final Reason NOT_READY = new Reason("not ready");
    public static final Reason NONE_ON_NODE = new Reason("none on the node");
    public static final Reason NO_PODS = new Reason("no pods");

    private final String title;

    private Reason(String title) {
      this.title = title;
    }

    @Override
    public String toString() {
      return title;
    }
  }

  ApiObject service();

  Reason reason();

  /** Returns what is wrong, as a clause that can follow "because". */
  String cause();

  /** Returns the line to blame, then the lines that prove it. */
  List<Evidence> evidence();

  /** Returns what would prove it, if it is only suspected. */
  Optional<Need> doubt();

  @Override
  default String describe() {
    return service() + " has no ready endpoint, because " + cause();
  }
}
