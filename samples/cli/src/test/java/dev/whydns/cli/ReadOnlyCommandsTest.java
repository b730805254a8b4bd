package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.net.IpAddress;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadOnlyCommandsTest {
  private final ReadOnlyCommands commands =
      new ReadOnlyCommands(List.of("DB.corp.test.", "ns"), Set.of(IpAddress.of("10.0.0.2")));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dig @10.0.0.2 db.corp.test +tcp",
        "getent hosts ns",
        "ip route get 10.0.0.2",
        "kubectl get endpoints -n prod"
      })
  void listedCommandIsSelected(String command) {
    assertThat(commands.select(command)).contains(List.of(command.split(" ", -1)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dig @192.0.2.1 db.corp.test",
        "dig example.com",
        "dig @10.0.0.2 www.db.corp.test",
        "dig db.corp.test AXFR",
        "dig ns",
        "tcpdump -ni any -c 20 port 53",
        "ip route get 10.0.0.2;id",
        "ip route get 10.0.0.2%$(id)",
        "ip route flush all",
        "kubectl get secrets -A",
        "kubectl get svc -n --server=x",
        "ls -l /etc/shadow",
        "printenv https_proxy",
        ""
      })
  void anythingElseIsNot(String command) {
    assertThat(commands.select(command)).isEmpty();
  }
}
