package dev.whydns.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

class ManyMachinesTest {
  private static final String FLEET =
      """
      root@web-1:~# cat /etc/resolv.conf
      nameserver dns.corp.example
      nameserver 10.0.0.2
      root@web-2:~# cat /etc/resolv.conf
      nameserver dns.corp.example
      nameserver 10.0.0.2
      """;

  @Test
  void commonFaultIsPrintedOnceWithTheNames() {
    assertThat(Run.piping(FLEET, "check", "-").out())
        .containsOnlyOnce("[resolv-invalid-nameserver]")
        .contains("in 2 places: web-1, web-2");
  }

  @Test
  void jsonHasOneDiagnosisThatCitesEachMachine() {
    JsonNode diagnoses = Run.piping(FLEET, "check", "--format=json", "-").json().get("diagnoses");

    assertThat(diagnoses).hasSize(1);
    assertThat(diagnoses.get(0).get("places"))
        .map(JsonNode::asText)
        .containsExactly("web-1", "web-2");
    assertThat(diagnoses.get(0).get("evidence").findValuesAsText("line")).contains("2", "5");
  }

  @Test
  void reportEndsWithAFewCommands() {
    String out =
        Run.piping(
                """
                $ kubectl exec web -- nslookup kubernetes.default
                ;; connection timed out; no servers could be reached
                """,
                "check",
                "-")
            .out();

    assertThat(out.lines().dropWhile(line -> !line.startsWith("To settle more")).skip(1))
        .hasSizeBetween(1, 4)
        .first(STRING)
        .contains("# wherever you reach the cluster");
  }

  @Test
  void collectPassesNamesToItsScriptAndNothingElse() {
    assertThat(Run.of("collect", "db.corp").out())
        .startsWith("#!/bin/sh")
        .endsWith("\nmain db.corp\n");
    assertThat(Run.of("collect", "db; reboot").err()).contains("is not a host name");
  }
}
