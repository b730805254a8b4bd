package dev.whydns.simulation.client;

import dev.whydns.machine.AssembledSnapshot;
import dev.whydns.machine.DeclaredUpstream;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.parsers.assembly.NodeBuilder;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.ScriptedUpstream;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A machine and the servers around it, for tests of the clients. */
final class Machine {
  private final SnapshotBuilder builder = new SnapshotBuilder();
  private final List<Object> upstreams = new ArrayList<>();

  static Machine withResolvConf(String text) {
    return new Machine().file("resolv.conf", text);
  }

  Machine file(String underEtc, String text) {
    return with(node -> node.file("/etc/" + underEtc, Source.of(underEtc, text)));
  }

  Machine with(Consumer<NodeBuilder> facts) {
    builder.node("box", facts);
    return this;
  }

  Machine zone(String address, String records) {
    builder.zone(address, Source.of("zone", "$TTL 60\n" + records + "\n"));
    return this;
  }

  Machine server(String address, Reply.Kind always) {
    return server(address, question -> Reply.of(always));
  }

  Machine server(String address, Function<Question, Reply> replies) {
    upstreams.add(new ScriptedUpstream(IpAddress.of(address), replies));
    return this;
  }

  Trace trace(Client client, String name) {
    return trace(Lookup.of(name).by(client));
  }

  /** Looks up only the A record, which keeps the list of queries short. */
  Trace traceA(Client client, String name) {
    return trace(Lookup.of(name).by(client).ofType(RecordType.A));
  }

  Trace trace(Lookup lookup) {
    Snapshot built = builder.build();
    List<Object> shared =
        Stream.concat(upstreams.stream(), built.shared(DeclaredUpstream.class).stream()).toList();
    return new Simulator(
            new AssembledSnapshot(built.places(), shared, built.problems(), built.sourcesRead()))
        .trace(lookup);
  }

  static List<String> names(Trace trace) {
    return trace.queries().stream().map(query -> query.name().toString()).distinct().toList();
  }

  static List<String> servers(Trace trace) {
    return trace.queries().stream().map(query -> query.server().toString()).toList();
  }

  static List<String> addresses(Trace trace) {
    return trace.addresses().stream().map(IpAddress::toString).toList();
  }
}
