package dev.whydns.simulation.forwarder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.trace.Outcome;
import dev.whydns.trace.Trace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForwarderLayerTest {
  private static Trace trace(String options, String name) {
    Snapshot snapshot =
        new SnapshotBuilder()
            .add(
                Source.of(
                    "host.txt",
                    """
                    $ cat /etc/resolv.conf
                    nameserver 127.0.0.1
                    nameserver 10.0.0.1
                    $ systemctl is-active dnsmasq
                    active
                    $ cat /etc/dnsmasq.conf
                    """
                        + options))
            .build();
    return new Simulator(snapshot)
        .trace(Lookup.of(name).by(Client.DIG).at(Endpoint.dns(IpAddress.LOOPBACK)));
  }

  @ParameterizedTest
  @CsvSource({
    "example.com, 10.0.0.1",
    "db.corp.example, 10.0.0.2:5353",
    "www.pub.corp.example, 10.0.0.1",
    "db.consul, 10.0.0.2:5353"
  })
  void longestDomainPicksTheServerAndItSkipsItself(String name, String server) {
    assertThat(
            trace(
                    "server=/corp.example/consul/10.0.0.2#5353 # lab\nserver=/pub.corp.example/#\n",
                    name)
                .upstreamQueries())
        .extracting(query -> query.server().toString())
        .containsExactly(server);
  }

  @Test
  void answersAndDeniesByItsOwnRules() {
    assertThat(trace("address=/test/10.1.1.1\n", "app.test").addresses()).hasToString("[10.1.1.1]");
    assertThat(trace("local=/lan/\n", "nas.lan").outcome()).isEqualTo(Outcome.DENIED);
  }

  @Test
  void refusesWithoutAServer() {
    assertThat(trace("no-resolv\n", "example.com").decisions(Reply.class).map(Reply::kind))
        .contains(Reply.Kind.REFUSED);
  }

  @Test
  void wildcardDropsWhatItIsNotToServe() {
    assertThat(trace("listen-address=10.0.0.7\n", "example.com").outcome())
        .isEqualTo(Outcome.FAILED);
  }
}
