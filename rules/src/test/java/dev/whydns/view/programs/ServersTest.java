package dev.whydns.view.programs;

import static dev.whydns.testing.Checks.snapshot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.simulation.simulator.Simulator;
import dev.whydns.snapshot.Need;
import dev.whydns.view.View;
import dev.whydns.view.server.Forwarding;
import dev.whydns.view.server.Server;
import dev.whydns.view.server.Upstream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each modelled server tells what it binds, whom it admits, what it holds and where it forwards.
 */
class ServersTest {
  private static final DomainName NAME = DomainName.of("db.corp.example");

  @Test
  void dnsmasqBindsHoldsAndForwardsByDomain() {
    Server dnsmasq =
        onlyServer(
            """
            $ cat /etc/dnsmasq.conf
            bind-interfaces
            listen-address=10.0.0.7
            server=/corp.example/10.8.0.1
            server=/www.corp.example/#
            server=10.0.0.7
            server=9.9.9.9
            address=/ads.example/0.0.0.0
            local=/lan/
            $ cat /etc/resolv.conf
            nameserver 10.0.0.1
            """);

    assertThat(binds(dnsmasq)).containsExactly("10.0.0.7");
    assertThat(dnsmasq.ownZones())
        .map(DomainName::toString)
        .containsExactlyInAnyOrder("ads.example", "lan");
    assertThat(forwards(dnsmasq))
        .containsExactly(
            "[corp.example] to [10.8.0.1]", "[www.corp.example, .] to [9.9.9.9, 10.0.0.1]");
  }

  @Test
  void forwardingNamesTheFileThatHoldsItsOtherServers() {
    Server dnsmasq = onlyServer("$ cat /etc/dnsmasq.conf\nserver=9.9.9.9\n");

    assertThat(forwards(dnsmasq)).containsExactly("[.] to [9.9.9.9], and see cat /etc/resolv.conf");
  }

  @ParameterizedTest
  @CsvSource({
    "cache-size=10, 192.0.2.1, true",
    "local-service, 10.0.0.9, true",
    "local-service, 192.0.2.1, false",
    "local-service;interface=eth0, 192.0.2.1, true",
    "local-service=host, 10.0.0.9, false",
    "local-service=host, 127.0.0.1, true"
  })
  void localServiceAdmitsOnlyAttachedNetworks(String options, String client, boolean admitted) {
    Server dnsmasq =
        onlyServer(
            """
            $ ip addr
            1: lo: <LOOPBACK,UP,LOWER_UP> mtu 65536
                inet 127.0.0.1/8 scope host lo
            2: eth0: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 1500
                inet 10.0.0.7/24 scope global eth0
            $ cat /etc/dnsmasq.conf
            """
                + options.replace(';', '\n')
                + "\n");

    assertThat(dnsmasq.admits(IpAddress.of(client), NAME).value()).contains(admitted);
  }

  @Test
  void localServiceIsUndecidedWithoutTheMachinesNetworks() {
    Server dnsmasq = onlyServer("$ cat /etc/dnsmasq.conf\nlocal-service\n");

    assertThat(dnsmasq.admits(IpAddress.of("10.0.0.9"), NAME).need()).contains(new Need("ip addr"));
  }

  @Test
  void coreDnsBindsHoldsAndForwardsByBlock() {
    Server coreDns =
        onlyServer(
            """
            $ cat /etc/coredns/Corefile
            corp.example:5353 {
              bind 10.0.0.7
              file /etc/db.eu eu.corp.example
              forward . 10.8.0.1 10.8.0.2
            }
            . {
              forward lan 10.0.0.1
            }
            """);

    assertThat(binds(coreDns)).containsExactly("10.0.0.7:5353", "0.0.0.0");
    assertThat(coreDns.ownZones()).containsExactly(DomainName.of("eu.corp.example"));
    assertThat(forwards(coreDns))
        .containsExactly("[corp.example] to [10.8.0.1, 10.8.0.2]", "[lan] to [10.0.0.1]");
  }

  @ParameterizedTest
  @CsvSource({
    "10.1.0.5, db.corp.example, true",
    "192.0.2.1, db.corp.example, false",
    "192.0.2.1, www.example, true",
    "10.1.0.5, example.com, false"
  })
  void coreDnsAdmitsByTheAclOfTheClosestBlock(String client, String name, boolean admitted) {
    Server coreDns =
        onlyServer(
            """
            $ cat /etc/coredns/Corefile
            example {
              whoami
            }
            corp.example {
              acl {
                allow net 10.0.0.0/8
                block
              }
              whoami
            }
            """);

    assertThat(coreDns.admits(IpAddress.of(client), DomainName.of(name)).value())
        .contains(admitted);
  }

  @Test
  void importThatWasNotSuppliedMayHoldBindAndAcl() {
    Server coreDns = onlyServer("$ cat /etc/coredns/Corefile\n. {\n  import more\n  whoami\n}\n");

    assertThat(coreDns.binds()).isEmpty();
    assertThat(coreDns.admits(IpAddress.LOOPBACK, NAME).isUnknown()).isTrue();
  }

  @Test
  void resolvedForwardsByScope() {
    Server resolved =
        onlyServer(
            """
            $ resolvectl status
            Global
            resolv.conf mode: stub

            Link 2 (eth0)
                Current Scopes: DNS
                     Protocols: +DefaultRoute
                   DNS Servers: 10.0.0.1 10.0.0.2
                    DNS Domain: lan

            Link 3 (tun0)
                Current Scopes: DNS
                     Protocols: -DefaultRoute
                   DNS Servers: 10.8.0.1
                    DNS Domain: ~corp.example
            """);

    assertThat(binds(resolved)).containsExactly("127.0.0.53", "127.0.0.54");
    assertThat(forwards(resolved))
        .containsExactly("[lan, .] to [10.0.0.1, 10.0.0.2]", "[corp.example] to [10.8.0.1]");
  }

  @ParameterizedTest
  @CsvSource({
    "DNS=10.0.0.1, 127.0.0.1, true",
    "DNS=10.0.0.1, 10.0.0.9, false",
    "DNSStubListenerExtra=10.0.0.7, 10.0.0.9, true"
  })
  void resolvedAdmitsOtherMachinesOnlyOnAnExtraListener(
      String line, String client, boolean admitted) {
    Server resolved = onlyServer("$ cat /etc/systemd/resolved.conf\n[Resolve]\n" + line + "\n");

    assertThat(resolved.admits(IpAddress.of(client), NAME).value()).contains(admitted);
  }

  @Test
  void nodeWithNoSignOfAServerListsNone() {
    assertThat(servers("$ cat /etc/resolv.conf\nnameserver 10.0.0.1\n")).isEmpty();
  }

  private static List<Server> servers(String transcript) {
    View view = new View(new Simulator(snapshot(transcript)));
    return view.places().get(0).servers();
  }

  private static Server onlyServer(String transcript) {
    List<Server> servers = servers(transcript);
    assertThat(servers).hasSize(1);
    return servers.get(0);
  }

  private static List<String> binds(Server server) {
    return server.binds().stream().map(claim -> claim.endpoint().toString()).toList();
  }

  private static List<String> forwards(Server server) {
    List<String> lines = new ArrayList<>();
    for (Forwarding way : server.forwards()) {
      List<Endpoint> servers = way.upstreams().stream().map(Upstream::endpoint).toList();
      lines.add(
          way.zones()
              + " to "
              + servers
              + way.missing().map(need -> ", and see " + need).orElse(""));
    }
    return lines;
  }
}
