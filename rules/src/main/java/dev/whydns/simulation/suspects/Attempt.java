package dev.whydns.simulation.suspects;

import dev.whydns.coredns.log.LogEntry;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.symptom.FailedValidation;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.symptom.Symptom;
import dev.whydns.symptom.UnexpectedReply;
import dev.whydns.symptom.UntracedLookup;
import dev.whydns.windows.WindowsLookup;
import java.util.Optional;

/** The lookup behind a symptom of any kind. */
record Attempt(Optional<DomainName> name, Result result, Optional<Endpoint> server) {
  static Attempt behind(Symptom symptom) {
    if (symptom instanceof SeenLookup seen) {
      return new Attempt(Optional.of(seen.domainName()), seen.result(), seen.server());
    }
    if (symptom instanceof UntracedLookup untraced) {
      Optional<DomainName> name = untraced.asked().map(word -> DomainName.of(word.text()));
      return new Attempt(name, untraced.result(), untraced.server());
    }
    if (symptom instanceof Hearsay hearsay) {
      Optional<DomainName> name = hearsay.told().name().map(word -> DomainName.of(word.text()));
      return new Attempt(name, hearsay.told().result(), Optional.empty());
    }
    if (symptom instanceof WindowsLookup windows) {
      return new Attempt(
          Optional.of(DomainName.of(windows.name())),
          resultOf(windows),
          windows.server().map(Endpoint::dns));
    }
    if (symptom instanceof UnexpectedReply reply) {
      return new Attempt(Optional.empty(), Result.TIMED_OUT, Optional.of(reply.expected()));
    }
    if (symptom instanceof LogEntry.LoggedQuery query) {
      return new Attempt(Optional.of(query.name()), Result.SERVFAIL, Optional.empty());
    }
    boolean byServer = symptom instanceof LogEntry || symptom instanceof FailedValidation;
    return new Attempt(
        Optional.empty(), byServer ? Result.SERVFAIL : Result.TIMED_OUT, Optional.empty());
  }

  boolean gotReply() {
    return result.provesReply(server.isPresent());
  }

  private static Result resultOf(WindowsLookup lookup) {
    if (lookup.gotReply()) {
      return lookup.result().equals(WindowsLookup.Result.NXDOMAIN)
          ? Result.NXDOMAIN
          : Result.SERVFAIL;
    }
    return lookup.result().equals(WindowsLookup.Result.TIMED_OUT)
        ? Result.TIMED_OUT
        : Result.FAILED;
  }
}
