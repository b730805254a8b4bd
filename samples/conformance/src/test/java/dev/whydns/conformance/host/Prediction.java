package dev.whydns.conformance.host;

import dev.whydns.WhyDns;
import dev.whydns.conformance.RecordingServer.Received;
import dev.whydns.conformance.Responder;
import dev.whydns.conformance.host.Behaviour.Verdict;
import dev.whydns.conformance.host.Scenario.Mode;
import dev.whydns.conformance.host.Scenario.Server;
import dev.whydns.machine.AssembledSnapshot;
import dev.whydns.machine.DeclaredUpstream;
import dev.whydns.machine.ObservedPlace;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.parsers.assembly.NodeBuilder;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.ScriptedUpstream;
import dev.whydns.simulation.resolved.AskedAgain;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.trace.Client;
import dev.whydns.trace.Decision;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Query;
import dev.whydns.trace.Step;
import dev.whydns.trace.Trace;
import dev.whydns.view.step.LeavesModel;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Tells whydns all that a scenario's machine holds, and asks it to explain each lookup. */
final class Prediction {
  static final String OWN_V4 = "172.31.0.1";
  static final String OWN_V6 = "fd00::1";
  private static final Span STATED = Source.of("links", "stated").whole();

  private final Subject subject;
  private final Flaw flaw;
  private final Versions versions;

  Prediction(Subject subject, Flaw flaw, Versions versions) {
    this.subject = subject;
    this.flaw = flaw;
    this.versions = versions;
  }

  /** What whydns expects of one lookup, and the most queries that it says the client may send. */
  record Expected(Behaviour behaviour, int mostQueries) {}

  List<Expected> of(Scenario scenario) {
    Snapshot snapshot = snapshot(scenario);
    return scenario.questions().stream()
        .map(question -> WhyDns.explain(snapshot, lookup(question)))
        .map(trace -> new Expected(behaviour(trace), trace.worstCaseQueries()))
        .toList();
  }

  private Lookup lookup(Question question) {
    Lookup lookup =
        Lookup.of(question.name())
            .by(flaw == Flaw.TAKES_GLIBC_FOR_MUSL ? Client.MUSL : subject.client());
    return question.kind() == Question.Kind.BOTH
        ? lookup
        : lookup.ofType(new RecordType(question.kind().name()));
  }

  private Behaviour behaviour(Trace trace) {
    // Through resolved, what the servers see is not what the client sent.
    Stream<Query> sent =
        subject.isResolved()
            ? trace.steps().stream().map(Step::decision).flatMap(Prediction::upstreamQuery)
            : trace.queries().stream();
    List<Received> queries =
        new ArrayList<>(
            sent.map(
                    query ->
                        new Received(
                            query.server().toString(),
                            query.name().absolute(),
                            query.type().toString()))
                .toList());
    if (flaw == Flaw.REVERSES_QUERIES) {
      Collections.reverse(queries);
    } else if (flaw == Flaw.FORGETS_RETRIES) {
      queries = queries.stream().distinct().toList();
    }
    Verdict verdict =
        switch (trace.outcome()) {
          case ANSWERED -> Verdict.ANSWERED;
          case DENIED -> Verdict.DENIED;
          case FAILED -> Verdict.FAILED;
          case ASKS_UPSTREAM, UNDECIDED -> Verdict.UNDECIDED;
        };
    return new Behaviour(
        verdict,
        new TreeSet<>(
            Stream.concat(trace.addresses().stream(), trace.names().stream())
                .map(Object::toString)
                .toList()),
        queries);
  }

  private static Stream<Query> upstreamQuery(Decision decision) {
    if (decision instanceof AskedAgain again) {
      return Stream.of(again.query());
    }
    return decision instanceof LeavesModel left ? Stream.of(left.query()) : Stream.empty();
  }

  private Snapshot snapshot(Scenario scenario) {
    SnapshotBuilder builder = WhyDns.snapshot().node("machine", node -> describe(scenario, node));
    List<Object> upstreams = new ArrayList<>();
    for (Server server : scenario.servers()) {
      if (server.mode() == Mode.ANSWERS && server.faults().isEmpty()) {
        builder.zone(server.address(), Source.of("zone", "$TTL 60\n" + server.zone()));
      } else if (server.mode() == Mode.SILENT) {
        builder.down(server.address());
      } else {
        upstreams.add(scripted(server));
      }
    }
    upstreams.add(
        new ScriptedUpstream(IpAddress.LOOPBACK_V6, question -> Reply.of(Reply.Kind.UNREACHABLE)));
    Snapshot built = builder.build();
    upstreams.addAll(built.shared(DeclaredUpstream.class));
    List<Observation> facts = new ArrayList<>(built.places().get(0).all(Observation.class));
    if (subject.isResolved()) {
      facts.add(
          new ResolvedStatus(
              scenario.link().map(Prediction::report).stream().toList(),
              true,
              Optional.empty(),
              Optional.empty(),
              STATED));
    }
    return new AssembledSnapshot(
        List.of(new ObservedPlace("machine", Place.Kind.NODE, Optional.empty(), facts)),
        upstreams,
        built.problems(),
        built.sourcesRead());
  }

  private static ScopeReport report(Scenario.Link link) {
    List<ServerAddress> servers =
        ServerAddress.parse(new Word(link.server(), STATED)).stream().toList();
    List<RoutingDomain> domains =
        link.routeOnlyDomains().stream()
            .flatMap(domain -> RoutingDomain.parse(new Word("~" + domain, STATED)).stream())
            .toList();
    return new ScopeReport(
        Optional.of("near"),
        STATED,
        Optional.of(servers),
        Optional.empty(),
        Optional.of(domains),
        link.defaultRoute().map(on -> new Located<>(on, STATED)),
        Optional.empty(),
        Optional.empty());
  }

  private void describe(Scenario scenario, NodeBuilder node) {
    node.hostname(scenario.hostName())
        .address(OWN_V4)
        .address(OWN_V6)
        .stopped("avahi-daemon")
        .version("go", versions.go())
        .version("systemd-resolved", versions.systemd());
    node.version(
        subject == Subject.MUSL ? "musl" : "glibc",
        subject == Subject.MUSL ? versions.musl() : versions.glibc());
    if (subject.isResolved()) {
      node.running("systemd-resolved");
    } else {
      node.stopped("systemd-resolved");
    }
    scenario.resolvConfTarget().ifPresent(target -> node.link("/etc/resolv.conf", target));
    scenario.environment().forEach(node::environment);
    Stream.of("resolv.conf", "nsswitch.conf", "hosts", "host.conf")
        .filter(name -> !scenario.etc().containsKey(name))
        .filter(name -> !name.equals("resolv.conf") || scenario.resolvConfTarget().isEmpty())
        .forEach(name -> node.absent("/etc/" + name));
    scenario
        .etc()
        .forEach((name, text) -> node.file("/etc/" + name, Source.of(name, flawed(name, text))));
  }

  private String flawed(String name, String text) {
    return switch (flaw) {
      case IGNORES_NDOTS -> text.replaceAll("ndots:\\d+", "");
      case IGNORES_HOSTS_FILE -> name.equals("hosts") ? "127.0.0.1 localhost\n" : text;
      default -> text;
    };
  }

  /**
   * A faulty server is a given of the scenario, so the model hears the very replies that it makes.
   */
  private static ScriptedUpstream scripted(Server server) {
    Responder responder = server.responder();
    return new ScriptedUpstream(
        IpAddress.of(server.address()),
        question -> {
          if (server.mode() == Mode.CLOSED) {
            return Reply.of(Reply.Kind.UNREACHABLE);
          }
          Record asked =
              Record.newRecord(
                  Name.fromConstantString(question.name().absolute()),
                  Type.value(question.type().mnemonic()),
                  DClass.IN);
          Message reply = responder.respond(Message.newQuery(asked)).orElseThrow();
          List<DnsRecord> records =
              reply.getSection(Section.ANSWER).stream().map(Prediction::convert).toList();
          return new Reply(
              Reply.Kind.valueOf(Rcode.string(reply.getRcode())),
              records,
              reply.getHeader().getFlag(Flags.AA),
              reply.getHeader().getFlag(Flags.RA));
        });
  }

  private static DnsRecord convert(Record record) {
    DomainName owner = DomainName.of(record.getName().toString());
    RecordType type = new RecordType(Type.string(record.getType()));
    return type.isAddress()
        ? DnsRecord.of(owner, IpAddress.of(record.rdataToString()))
        : DnsRecord.of(owner, type, DomainName.of(record.rdataToString()));
  }
}
