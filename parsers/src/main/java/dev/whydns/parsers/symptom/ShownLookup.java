package dev.whydns.parsers.symptom;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.source.Span;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import java.util.List;
import java.util.Optional;

record ShownLookup(
    String name,
    String program,
    Optional<Client> client,
    Optional<RecordType> type,
    Optional<Endpoint> server,
    boolean serverChosen,
    boolean tcp,
    boolean root,
    Result result,
    List<IpAddress> addresses,
    Optional<DomainName> answerName,
    Span span)
    implements SeenLookup {
  @Override
  public SeenLookup aimedAt(Endpoint replier) {
    return new ShownLookup(
        name,
        program,
        client,
        type,
        Optional.of(replier),
        true,
        tcp,
        root,
        result,
        addresses,
        answerName,
        span);
  }
}
