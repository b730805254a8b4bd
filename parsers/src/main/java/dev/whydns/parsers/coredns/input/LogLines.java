package dev.whydns.parsers.coredns.input;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/** The lines of CoreDNS's log as they were read. A later line replaces one with its subject. */
final class LogLines {
  private LogLines() {}

  record Served(
      DomainName name,
      RecordType type,
      String rcode,
      boolean recursive,
      boolean mayHoldAnswer,
      Span span)
      implements LogEntry.LoggedQuery {
    /** Returns the same reply to another name. */
    Served about(DomainName other, Span line) {
      return new Served(other, type, rcode, recursive, mayHoldAnswer, line);
    }

    @Override
    public boolean isDenied() {
      return rcode.equals("NXDOMAIN");
    }

    @Override
    public boolean isAnswered() {
      return rcode.equals("NOERROR") && mayHoldAnswer;
    }

    @Override
    public boolean isFailure() {
      return (rcode.equals("SERVFAIL") || rcode.equals("REFUSED")) && !isProbe();
    }

    @Override
    public Object subject() {
      return List.of(Served.class, name, type);
    }

    @Override
    public String describe() {
      return "CoreDNS replies " + rcode + " to " + name.absolute() + " " + type;
    }
  }

  record Unanswered(
      DomainName name,
      RecordType type,
      Optional<IpAddress> source,
      Optional<Endpoint> upstream,
      Cause cause,
      Span span)
      implements LogEntry.UpstreamFailure {
    @Override
    public Object subject() {
      return List.of(Unanswered.class, upstream, cause, isProbe());
    }

    @Override
    public String describe() {
      String server = upstream.map(Endpoint::toString).orElse("its upstream");
      return "CoreDNS's query to " + server + " " + cause.verb();
    }
  }

  /** A plugin failed a query, though no connection failed. */
  interface QueryError extends LogEntry.OfQuery {
    @Override
    default String describe() {
      return "CoreDNS fails " + name().absolute() + " " + type();
    }
  }

  record TurnedAway(DomainName name, RecordType type, Span span)
      implements QueryError, LogEntry.Overloaded {}

  record TooLong(DomainName name, RecordType type, Span span)
      implements QueryError, LogEntry.Oversized {}

  record OtherError(DomainName name, RecordType type, Span span) implements QueryError {}

  record Untaken(DomainName name, RecordType type, Span span) implements LogEntry.NoNextPlugin {
    @Override
    public Object subject() {
      return List.of(Untaken.class, name);
    }

    @Override
    public String describe() {
      return "no plugin takes " + name.absolute();
    }
  }

  record FailedRequest(Optional<Endpoint> server, Cause cause, Span span)
      implements LogEntry.ApiFailure {
    @Override
    public Object subject() {
      return List.of(FailedRequest.class, server, cause);
    }

    @Override
    public String describe() {
      return "CoreDNS's request to the API server " + cause.verb();
    }
  }

  record Waiting(int times, Span span) implements LogEntry.ApiWait {
    @Override
    public boolean isFailure() {
      return false;
    }

    @Override
    public String describe() {
      return "CoreDNS is waiting for the API server";
    }
  }

  record Looped(DomainName zone, Optional<IpAddress> sender, boolean mayBeRetries, Span span)
      implements LogEntry.LoopDetected {
    @Override
    public Object subject() {
      return List.of(Looped.class, zone);
    }

    @Override
    public String describe() {
      return "CoreDNS sees its own probe again, and exits";
    }
  }
}
