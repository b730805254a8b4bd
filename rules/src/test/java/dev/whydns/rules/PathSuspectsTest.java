package dev.whydns.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.source.Source;
import java.util.List;
import org.junit.jupiter.api.Test;

class PathSuspectsTest {
  private static final String TIMES_OUT =
      """
      root@app:~# cat /etc/resolv.conf
      nameserver 10.0.0.53
      root@app:~# dig @10.0.0.53 db.corp.example
      ;; connection timed out; no servers could be reached
      root@app:~# nft list ruleset
      root@app:~# iptables-save
      root@app:~# ip route show table all
      default via 172.20.0.1 dev eth0
      172.20.0.0/24 dev eth0 proto kernel scope link src 172.20.0.2
      """;

  @Test
  void guestsOwnFirewallDoesNotClearThatOfItsHost() {
    assertThat(commands(TIMES_OUT + link("eth0@if7", 1500)))
        .contains("iptables-save  # on the container's host");
  }

  @Test
  void machineWithItsOwnCardHasNoHostToSuspect() {
    assertThat(commands(TIMES_OUT + link("eth0", 1500)))
        .anyMatch(command -> command.startsWith("ip neigh"))
        .noneMatch(command -> command.matches(".*(?:host|rp_filter|bufsize).*"));
  }

  @Test
  void smallMtuAsksForASmallReply() {
    assertThat(commands(TIMES_OUT + link("eth0", 1280)))
        .anyMatch(command -> command.startsWith("dig +bufsize=512 +ignore db.corp.example"));
  }

  @Test
  void secondUplinkAsksForReversePathFiltering() {
    assertThat(commands(TIMES_OUT + "10.8.0.0/24 dev eth1 proto kernel scope link src 10.8.0.2\n"))
        .anyMatch(command -> command.startsWith("sysctl -a -r rp_filter"));
  }

  private static String link(String name, int mtu) {
    return """
    root@app:~# ip address
    2: %s: <BROADCAST,UP,LOWER_UP> mtu %d state UP
        inet 172.20.0.2/24 scope global eth0
    """
        .formatted(name, mtu);
  }

  private static List<String> commands(String text) {
    return WhyDns.check(Source.of("paste.txt", text)).nextCommands().stream()
        .map(Object::toString)
        .toList();
  }
}
