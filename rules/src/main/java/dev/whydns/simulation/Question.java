package dev.whydns.simulation;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.trace.Query;

/** What a server is asked, and whether over TCP. */
public record Question(DomainName name, RecordType type, boolean tcp) {
  public static Question udp(DomainName name, RecordType type) {
    return new Question(name, type, false);
  }

  /** Returns this question as sent to a server. */
  public Query at(Endpoint server) {
    return new Query(server, name, type);
  }

  public Question withName(DomainName other) {
    return new Question(other, type, tcp);
  }

  public Question withType(RecordType other) {
    return new Question(name, other, tcp);
  }

  public Question overTcp(boolean useTcp) {
    return new Question(name, type, useTcp);
  }

  @Override
  public String toString() {
    return name.absolute() + " " + type;
  }
}
