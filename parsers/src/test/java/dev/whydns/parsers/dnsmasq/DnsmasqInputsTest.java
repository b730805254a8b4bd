package dev.whydns.parsers.dnsmasq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Problem;
import dev.whydns.source.Severity;
import dev.whydns.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;

class DnsmasqInputsTest {
  private static Snapshot read(String transcript) {
    return new SnapshotBuilder().add(Source.of("host.txt", transcript)).build();
  }

  @Test
  void eachProcessReadsItsOwnFlagsAndFiles() {
    List<DnsmasqInstance> instances =
        DnsmasqInstance.at(
            read("""
            $ ps -ef
            UID   PID PPID C STIME TTY     TIME CMD
            nobody 10    1 0 10:02 ?   00:00:00 /usr/sbin/dnsmasq -kRS10.0.0.1 -7 /etc/dnsmasq.d,.bak
            nobody 11    1 0 10:02 ?   00:00:00 dnsmasq --conf-file=/dev/null --server 10.0.0.9
            $ cat /etc/dnsmasq.conf
            server=10.0.0.2
            conf-file=/etc/dnsmasq.conf
            $ cat /etc/dnsmasq.d/a.conf
            server = 10.0.0.3
            $ cat /etc/dnsmasq.d/a.bak
            server=10.0.0.4
            """)
                .places()
                .get(0));
    assertThat(instances)
        .extracting(instance -> instance.values("server").toString())
        .containsExactly("[10.0.0.1, 10.0.0.2, 10.0.0.3]", "[10.0.0.9]");
    assertThat(instances.get(0).has("no-resolv")).isTrue();
  }

  @Test
  void nameAsListenAddressStopsDnsmasq() {
    assertThat(
            read("$ cat /etc/dnsmasq.conf\nlisten-address=localhost\nlisten-address={{ ip }}\n")
                .problems())
        .extracting(Problem::severity, problem -> problem.span().text())
        .containsExactly(tuple(Severity.ERROR, "listen-address=localhost"));
  }
}
