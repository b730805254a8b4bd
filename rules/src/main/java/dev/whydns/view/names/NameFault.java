package dev.whydns.view.names;

import dev.whydns.cluster.ApiObject;
import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.text.Printable;
import java.util.List;
import java.util.Optional;

/** Why a name that manifests tell a program to look up does not resolve, or may not. */
public final class NameFault {
  /** What is wrong with a name. */
  public static final class Kind {
    public static final Kind NO_SERVICE = new Kind("no such Service");
    public static final Kind NO_CONTAINER = new Kind("no such Compose service");
    public static final Kind OTHER_NETWORK = new Kind("a container on another network");
    public static final Kind SLIP = new Kind("a slip for a Service's name");
    public static final Kind OTHER_DOMAIN = new Kind("another cluster domain");
    public static final Kind UNPUBLISHED = new Kind("no pod is published under it");
    public static final Kind UNSEARCHED = new Kind("short, and not searched for");
    public static final Kind ASKED_BY_NODE = new Kind("looked up outside the cluster's DNS");
    public static final Kind OF_NODE = new Kind("a node's name, which nothing serves");
    public static final Kind REFUSED = new Kind("refused by a policy");

    private final String title;

    private Kind(String title) {
      this.title = title;
    }

    @Override
    public String toString() {
      return title;
    }
  }

  private final Flaw flaw;
  private final List<HostNeed> needs;

  NameFault(Flaw flaw, List<HostNeed> needs) {
    this.flaw = flaw;
    this.needs = List.copyOf(needs);
  }

  List<HostNeed> needs() {
    return needs;
  }

  public Kind kind() {
    return flaw.kind();
  }

  /** Returns each line that holds the name. */
  public List<Word> written() {
    return needs.stream().map(need -> need.host().name()).distinct().toList();
  }

  /** Returns the workloads, volumes or Services that need it. */
  public List<ApiObject> neededBy() {
    return needs.stream().<ApiObject>map(HostNeed::owner).distinct().toList();
  }

  /** Returns the first pod that needs it. */
  public Optional<Place> place() {
    return needs.get(0).pod();
  }

  /** Returns what is wrong, as a clause that can follow "but". */
  public String cause() {
    return flaw.cause();
  }

  /** Returns the names that may have been meant, each in the form in which this one is written. */
  public List<DomainName> meant() {
    return flaw.meant();
  }

  /** Returns the lines that show what is there instead. */
  public List<Evidence> evidence() {
    return flaw.evidence();
  }

  /** Returns how much it matters where no lookup was seen to fail. */
  public Severity severity() {
    return flaw.severity();
  }

  /** Returns what would settle it, if the name may resolve by means that are not shown. */
  public Optional<Need> doubt() {
    return flaw.doubt();
  }

  /** Returns the lookups of this name that were seen to fail. */
  public List<Evidence> failures() {
    return needs.stream().flatMap(need -> need.failures().stream()).distinct().toList();
  }

  @Override
  public String toString() {
    return Printable.of(written().get(0) + ": " + cause());
  }
}
