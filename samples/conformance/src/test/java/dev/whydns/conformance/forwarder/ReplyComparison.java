package dev.whydns.conformance.forwarder;

import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import com.google.common.collect.TreeMultiset;
import dev.whydns.WhyDns;
import dev.whydns.conformance.Execution;
import dev.whydns.conformance.RecordingServer;
import dev.whydns.conformance.Responder;
import dev.whydns.conformance.Sample;
import dev.whydns.conformance.Sandbox;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Reply;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.Arrival;
import dev.whydns.zone.DnsRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Section;

/** Starts a real server on each generated configuration, and asks it and the model the same. */
final class ReplyComparison {
  static final int QUERIES_PER_START = 30;

  private static final String NETWORK =
      """
      ip link add eth0 type veth peer name eth1
      for link in eth0 eth1; do ip link set $link addrgenmode none; ip link set $link up; done
      ip address add 10.9.0.1/24 dev eth0
      ip address add 10.8.0.1/24 dev eth1
      mkdir /etc/unbound /etc/bind
      """;
  private static final String PUBLIC =
      """
      www.example.org. 0 A 198.19.0.1
      www.example.org. 0 AAAA 2001:db9::1
      mixed.example.org. 0 A 198.19.0.2
      mixed.example.org. 0 A 10.1.1.2
      loop.example.org. 0 A 127.0.0.7
      to.example.org. 0 CNAME db.corp.example.org.
      ads.example.org. 0 A 198.19.0.3
      x.ads.example.org. 0 AAAA 2001:db9::3
      db.corp.example.org. 0 A 198.19.0.4
      1.1.1.10.in-addr.arpa. 0 PTR www.example.org.
      """;
  private static final String PRIVATE =
      """
      corp.lan. 0 A 10.1.1.8
      db.corp.lan. 0 A 10.1.1.1
      db.corp.lan. 0 AAAA 2001:db8::9
      mycorp.lan. 0 A 10.1.1.7
      db.corp.test. 0 A 10.1.1.3
      db.corp.example.org. 0 A 10.1.1.4
      printer. 0 A 10.1.1.6
      1.1.1.10.in-addr.arpa. 0 PTR db.corp.lan.
      """;
  private static final Map<String, String> FILES =
      Map.of(
          "/etc/hosts", "127.0.0.1 localhost\n10.5.5.5 nas\n10.5.5.6 db.corp.test tv\n",
          "/etc/hosts.more", "10.6.6.6 box.home.lan box\n",
          "/etc/root.hints", ". 3600 NS root.\nroot. 3600 A 198.18.0.9\n",
          "/etc/bind/home.zone",
              "$TTL 60\n"
                  + "@ IN SOA nas admin 1 60 60 60 60\n"
                  + "@ NS nas\n"
                  + "nas A 10.5.5.7\n"
                  + "alias CNAME nas\n"
                  + "box CNAME www.example.org.\n");
  private static final String SERVERS =
      "127.0.0.1|127.0.0.1|127.0.0.1|10.9.0.1|10.9.0.1|10.8.0.1|::1";
  private static final String NAMES =
      "www.example.org|mixed.example.org|loop.example.org|to.example.org|nope.example.org|example.org"
          + "|ads.example.org|x.ads.example.org|db.corp.example.org|www.corp.example.org|corp.lan"
          + "|db.corp.lan|db.corp.lan|nope.corp.lan|mycorp.lan|db.corp.test|home.lan|nas.home.lan"
          + "|alias.home.lan|box.home.lan|nope.home.lan|nas|box|printer|localhost|10.1.1.1|10.1.1.1"
          + "|10.5.5.5|10.5.5.7|10.6.6.6|192.168.1.1";

  private final Dialect dialect;
  private final String hidden;
  private final Random random = new Random(Sample.seed());
  private final Multiset<String> tally = TreeMultiset.create();

  private ReplyComparison(Dialect dialect, String hidden) {
    this.dialect = dialect;
    this.hidden = hidden;
  }

  /** Takes the dialect, the number of queries, and a pattern of lines to keep from the model. */
  public static void main(String[] arguments) throws Exception {
    Sandbox.own("198.18.0.0/24");
    Execution.of("sh", "-ec", NETWORK).orThrow();
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      Files.writeString(Path.of(file.getKey()), file.getValue());
    }
    SignedRoot root = new SignedRoot();
    List<RecordingServer> upstreams =
        List.of(
            new RecordingServer("198.18.0.1", 5300, root.above(upstream(PUBLIC)), query -> {}),
            new RecordingServer("198.18.0.2", 5300, upstream(PRIVATE), query -> {}),
            new RecordingServer("127.0.0.2", 5300, upstream(PRIVATE), query -> {}));
    ReplyComparison comparison = new ReplyComparison(Dialect.valueOf(arguments[0]), arguments[2]);
    for (int done = 0; done < Integer.parseInt(arguments[1]); done += QUERIES_PER_START) {
      comparison.compare(comparison.dialect.generate(comparison.random, root));
    }
    comparison
        .tally
        .entrySet()
        .forEach(it -> System.out.println(it.getElement() + " " + it.getCount()));
    for (RecordingServer upstream : upstreams) {
      upstream.close();
    }
  }

  /** A denial comes without an SOA record, so that no server keeps it for the next query. */
  private static Responder upstream(String records) {
    Responder zone = Responder.zone(records);
    return query ->
        zone.respond(query)
            .map(
                reply -> {
                  reply.removeAllRecords(Section.AUTHORITY);
                  reply.getHeader().setFlag(Flags.AA);
                  return reply;
                });
  }

  private void compare(String configuration) throws IOException, InterruptedException {
    Files.writeString(Path.of(dialect.path), configuration);
    Snapshot snapshot =
        snapshot(hidden.isEmpty() ? configuration : configuration.replaceAll(hidden, ""));
    List<String> disagreements = new ArrayList<>();
    try (RealForwarder real = new RealForwarder(dialect)) {
      for (int i = 0; i < QUERIES_PER_START; i++) {
        compareOne(snapshot, real).ifPresent(disagreements::add);
      }
    }
    tally.add("configurations");
    if (!disagreements.isEmpty()) {
      System.out.println(configuration + String.join("\n", disagreements) + "\n");
    }
  }

  private Optional<String> compareOne(Snapshot snapshot, RealForwarder real) throws IOException {
    String server = Dialect.pick(SERVERS, random);
    String asked = Dialect.pick(NAMES, random);
    Optional<DomainName> reverse = IpAddress.parse(asked).map(IpAddress::reverseName);
    String name = reverse.orElse(DomainName.of(asked)).absolute();
    String type = reverse.isPresent() ? "PTR" : Dialect.pick("A|A|A|AAAA|AAAA|TXT|MX", random);
    Lookup lookup =
        Lookup.of(name)
            .by(Client.DIG)
            .ofType(new RecordType(type))
            .at(Endpoint.dns(IpAddress.of(server)));
    Optional<String> predicted = predict(WhyDns.explain(snapshot, lookup));
    if (predicted.isEmpty()) {
      tally.add("undecided");
      return Optional.empty();
    }
    boolean silent = predicted.get().equals(RealForwarder.SILENT);
    String got = real.ask(server, name, type, Duration.ofMillis(silent ? 300 : 10_000));
    boolean agreed = got.equals(predicted.get());
    tally.add(agreed ? "agreed" : "disagreed");
    tally.add("real " + got.replaceFirst(" \\[]", "").replaceFirst(" \\[.*", " with records"));
    return agreed
        ? Optional.empty()
        : Optional.of(
            "@%s %s %s: real %s, model %s".formatted(server, name, type, got, predicted.get()));
  }

  /** The model is not shown the sockets, so that it must tell where the server listens. */
  private Snapshot snapshot(String configuration) {
    StringBuilder transcript =
        new StringBuilder("$ ip addr\n" + Execution.of("ip", "addr").orThrow());
    FILES.forEach((path, text) -> transcript.append("$ cat " + path + "\n" + text));
    transcript.append("$ cat " + dialect.path + "\n" + configuration);
    return WhyDns.snapshot()
        .add(Source.of("host.txt", transcript.toString()))
        .zone("198.18.0.1", Source.of("public.zone", PUBLIC))
        .zone("198.18.0.2", Source.of("private.zone", PRIVATE))
        .zone("127.0.0.2", Source.of("local.zone", PRIVATE))
        .build();
  }

  private static Optional<String> predict(Trace trace) {
    if (!trace.has(Arrival.class)) {
      return Optional.of(RealForwarder.CLOSED);
    }
    return Streams.findLast(trace.decisions(Reply.class))
        .map(
            reply ->
                reply.kind()
                    + " "
                    + reply.records().stream().map(DnsRecord::toString).sorted().toList());
  }
}
