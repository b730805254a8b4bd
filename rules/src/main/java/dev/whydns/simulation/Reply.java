package dev.whydns.simulation;

import dev.whydns.net.IpAddress;
import dev.whydns.text.Prose;
import dev.whydns.trace.Outcome;
import dev.whydns.view.step.ServerReply;
import dev.whydns.zone.DnsRecord;
import java.util.List;

/** What comes back for a query, which may be nothing, or more than the model can tell. */
public record Reply(Kind kind, List<DnsRecord> records, boolean authoritative, boolean recursive)
    implements ServerReply {
  /** The reply code, or why there is none. */
  public enum Kind {
    NOERROR("the name exists, but has no such record"),
    NXDOMAIN("no such name (NXDOMAIN)"),
    SERVFAIL("server failure (SERVFAIL)"),
    REFUSED("refused (REFUSED)"),
    NOTIMP("not implemented (NOTIMP)"),
    FORMERR("format error (FORMERR)"),
    /** The sender waits out its timeout. */
    SILENCE("no reply comes"),
    /** The sender learns at once that nothing listens, or that there is no route. */
    UNREACHABLE("the server cannot be reached"),
    /** The query reached a server of which nothing is known. */
    UPSTREAM("the reply is up to a server of which nothing is known"),
    UNDECIDED("the reply cannot be predicted");

    private final String phrase;

    Kind(String phrase) {
      this.phrase = phrase;
    }
  }

  public Reply {
    records = List.copyOf(records);
  }

  /** Returns a reply with no records, from a server that offers recursion. */
  public static Reply of(Kind kind) {
    return new Reply(kind, List.of(), false, true);
  }

  /** Returns NOERROR, which with no records is NODATA. */
  public static Reply answer(List<DnsRecord> records) {
    return new Reply(Kind.NOERROR, records, false, true);
  }

  public Reply withFlags(boolean isAuthoritative, boolean offersRecursion) {
    return new Reply(kind, records, isAuthoritative, offersRecursion);
  }

  public Reply withRecords(List<DnsRecord> others) {
    return new Reply(kind, others, authoritative, recursive);
  }

  public boolean is(Kind other) {
    return kind == other;
  }

  public boolean isAnswer() {
    return kind == Kind.NOERROR && !records.isEmpty();
  }

  @Override
  public boolean isNxdomain() {
    return kind == Kind.NXDOMAIN;
  }

  public boolean isNoData() {
    return kind == Kind.NOERROR && records.isEmpty();
  }

  /** Tells whether this says what a name holds, even if that is nothing. */
  public boolean isConclusive() {
    return kind == Kind.NOERROR || kind == Kind.NXDOMAIN;
  }

  /** Tells whether no packet with a reply code comes back. */
  public boolean isLost() {
    return kind == Kind.SILENCE || kind == Kind.UNREACHABLE;
  }

  /** Tells whether the model cannot say what comes back. Such a reply is passed on as it is. */
  public boolean isUnknown() {
    return kind == Kind.UPSTREAM || kind == Kind.UNDECIDED;
  }

  /** Tells whether this holds an address, even one that is yet to be assigned. */
  public boolean hasAddress() {
    return records.stream().anyMatch(record -> record.type().isAddress());
  }

  public List<IpAddress> addresses() {
    return records.stream().flatMap(record -> record.address().stream()).toList();
  }

  @Override
  public Outcome outcome() {
    return switch (kind) {
      case NOERROR -> records.isEmpty() ? Outcome.DENIED : Outcome.ANSWERED;
      case NXDOMAIN -> Outcome.DENIED;
      case UPSTREAM -> Outcome.ASKS_UPSTREAM;
      case UNDECIDED -> Outcome.UNDECIDED;
      default -> Outcome.FAILED;
    };
  }

  @Override
  public String describe() {
    return isAnswer() ? "the answer is " + Prose.list(records) : kind.phrase;
  }
}
