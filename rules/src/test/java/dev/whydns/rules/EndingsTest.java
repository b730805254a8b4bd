package dev.whydns.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.WhyDns;
import dev.whydns.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A failure confirms a finding only if that fault would end the lookup in that way. */
class EndingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      textBlock =
          """
          lan-inside-microk8s-pod-range § coredns-upstream-unreachable § com: SERVFAIL § com: NXDOMAIN
          resolved-keeps-dot-local-off-dns § resolved-local-domain-unrouted § status: SERVFAIL § status: NXDOMAIN
          dnsmasq-wildcard-bind-vs-resolved § port-53-conflict § ;; connection timed out; no servers could be reached § ;; ->>HEADER<<- opcode: QUERY, status: SERVFAIL, id: 1
          custom-server-redefines-root § coredns-duplicate-zone § nslookup: can't resolve 'wiki.corp.example' § ** server can't find wiki.corp.example: REFUSED
          """)
  void otherEndingIsNoSymptom(String scenario, String id, String ending, String other)
      throws IOException {
    String text = Files.readString(Path.of("../samples/scenarios", scenario, "broken.txt"));

    assertThat(symptoms(text, id)).anyMatch(line -> line.contains(ending));
    assertThat(symptoms(text.replace(ending, other), id)).noneMatch(line -> line.contains(other));
  }

  private static List<String> symptoms(String text, String id) {
    return WhyDns.check(Source.of("paste.txt", text)).findings().stream()
        .filter(finding -> finding.id().text().equals(id))
        .flatMap(finding -> finding.diagnosis().symptoms().stream())
        .map(symptom -> symptom.span().wholeLine().text())
        .toList();
  }
}
