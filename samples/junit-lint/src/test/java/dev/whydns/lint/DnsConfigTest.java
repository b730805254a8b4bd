package dev.whydns.lint;

import static dev.whydns.assertions.WhyDnsAssertions.assertThat;

import dev.whydns.junit.DnsConfig;
import dev.whydns.junit.EveryDnsRule;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.packet.Machine;
import dev.whydns.packet.Packet;
import dev.whydns.packet.PacketTracer;
import dev.whydns.parsers.netfilter.IptablesParser;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Lints {@code config/} with one test for each rule, and holds it to what this team relies on. */
@DnsConfig(
    value = "config",
    mustRun = {"coredns-forward-loop", "cluster-dns-mismatch", "nss-dns-never-asked"})
class DnsConfigTest implements EveryDnsRule {
  private static final String CORPORATE_RESOLVER = "10.20.0.2";

  @Test
  void everyPodFindsTheDatabaseInsideTheCluster(Snapshot config) {
    assertThat(config)
        .fromEveryPodIn("shop")
        .byEveryClient()
        .resolves("db")
        .to("10.96.4.20")
        .via("10.96.0.10")
        .neverLeaves();
  }

  @Test
  void corporateNamesGoToTheCorporateResolverOnly(Snapshot config) {
    assertThat(config).fromEveryPod().sendsZoneOnlyTo("corp.example", CORPORATE_RESOLVER);
  }

  @Test
  void outsideNamesOutliveAnyOneServer(Snapshot config) {
    assertThat(config).fromEveryPod().withAnyOneServerDown().getsThrough("example.com.");
  }

  @Test
  void firewallLetsTheNodeAskTheCorporateResolverOnly() throws IOException {
    Source rules = Source.of("rules.v4", Files.readString(Path.of("config/node/rules.v4")));
    PacketTracer firewall =
        PacketTracer.of(IptablesParser.parse(rules).value())
            .on(Machine.unknown().withAddress(IpAddress.of("10.20.1.11")).withNoOtherAddresses())
            .assumingUnseenTablesAreEmpty();

    assertThat(firewall.trace(query(CORPORATE_RESOLVER))).isAllowed();
    assertThat(firewall.trace(query("192.0.2.53"))).isBlocked();
  }

  private static Packet query(String server) {
    return Packet.udp(Endpoint.dns(IpAddress.of(server))).sentByMachine();
  }
}
