package dev.whydns.conformance.drills;

import com.google.common.net.InetAddresses;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Reply;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.xbill.DNS.ReverseMap;

/** A lookup in the cluster, as a command and as a question to the model. */
record ClusterLookup(String command, Lookup lookup) {
  private static final String POD = "default/app1";
  private static final String DIG = "dig +noall +comments +answer +tries=1 +time=3 ";
  private static final String NO_REPLY = "no reply";
  private static final Pattern STATUS = Pattern.compile("status: (\\w+)");
  private static final Pattern VALUE =
      Pattern.compile(
          "(?m)^\\S+\\s+\\d+\\s+IN\\s+(?:(?:A|AAAA|CNAME|PTR)\\s+)?(\\S+)|^(\\S+)\\s+STREAM");

  static ClusterLookup dig(String name, String type) {
    return new ClusterLookup(
        "inside " + DIG + name + " " + type,
        Lookup.of(name).from(POD).by(Client.DIG).ofType(new RecordType(type)));
  }

  static ClusterLookup reverse(String address) {
    return dig(ReverseMap.fromAddress(InetAddresses.forString(address)).toString(), "PTR");
  }

  static ClusterLookup program(String name) {
    return new ClusterLookup(
        "inside env RES_OPTIONS=timeout:9 getent ahosts " + name,
        Lookup.of(name).from(POD).by(Client.GLIBC));
  }

  /** Asks for a name that exists, so that only the way to the server is in question. */
  static ClusterLookup through(String server, boolean tcp, boolean fromNode) {
    String name = "kubernetes.default.svc.cluster.local.";
    Lookup lookup =
        dig(name, "A").lookup.at(Endpoint.dns(IpAddress.of(server))).from(fromNode ? "web1" : POD);
    return new ClusterLookup(
        (fromNode ? "" : "inside ") + DIG + (tcp ? "+tcp @" : "@") + server + " " + name,
        tcp ? lookup.overTcp() : lookup);
  }

  private boolean isDig() {
    return lookup.type().isPresent();
  }

  /**
   * Returns the reply's code, if the program shows it, and its records. The model has no SRV data.
   */
  String seenIn(String printed) {
    Set<String> values = new TreeSet<>();
    VALUE.matcher(printed).results().forEach(it -> values.add(it.group(isDig() ? 1 : 2)));
    if (!isDig()) {
      return values.toString();
    }
    Matcher status = STATUS.matcher(printed);
    return status.find() ? status.group(1) + values : NO_REPLY;
  }

  /** Returns the same of a trace, unless that is undecided. */
  Optional<String> foretoldBy(Trace trace) {
    if (!trace.outcome().isKnown()) {
      return Optional.empty();
    }
    Set<String> values = new TreeSet<>();
    if (!isDig()) {
      trace.addresses().forEach(address -> values.add(address.toString()));
      return Optional.of(trace.outcome() == Outcome.FAILED ? NO_REPLY : values.toString());
    }
    Reply reply =
        trace
            .decisions(Reply.class)
            .reduce((first, last) -> last)
            .orElse(Reply.of(Reply.Kind.SILENCE));
    reply
        .records()
        .forEach(
            record ->
                values.add(
                    record
                        .address()
                        .map(Object::toString)
                        .orElseGet(
                            () ->
                                record
                                    .target()
                                    .map(DomainName::absolute)
                                    .orElse(record.type().mnemonic()))));
    return Optional.of(reply.isLost() ? NO_REPLY : reply.kind().name() + values);
  }
}
