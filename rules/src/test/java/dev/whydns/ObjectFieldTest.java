package dev.whydns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.whydns.diagnosis.Report;
import dev.whydns.render.JsonRenderer;
import dev.whydns.snapshot.ObjectField;
import dev.whydns.source.Source;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectFieldTest {
  private static Optional<ObjectField> fieldOf(String text, String part) {
    Source source = Source.of("input", text);
    int at = text.indexOf(part);
    return WhyDns.read(source).fieldAt(source.span(at, at + part.length()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        kind: Pod
        metadata: {name: web, namespace: shop}
        spec:
          dnsConfig:
            searches:
            - a.example
            - b.example
        """,
        """
        $ kubectl get pods -A -o yaml
        apiVersion: v1
        kind: List
        items:
        - kind: Pod
          metadata: {name: other}
        - kind: Pod
          metadata: {name: web, namespace: shop}
          spec:
            dnsConfig: {searches: [a.example, b.example]}
        """,
        """
        {"kind":"PodList","items":[{"metadata":{"name":"other"}},{"metadata":{"name":"web",\
        "namespace":"shop"},"spec":{"dnsConfig":{"searches":["a.example","b.example"]}}}]}
        """
      })
  void spanHasItsObjectAndPath(String text) {
    assertThat(fieldOf(text, "b.example"))
        .contains(new ObjectField("Pod", "shop", "web", "spec.dnsConfig.searches[1]"));
  }

  @Test
  void keyWithADotIsQuoted() {
    assertThat(fieldOf("kind: ConfigMap\nmetadata: {name: c}\ndata:\n  a.server: text\n", "text"))
        .map(ObjectField::path)
        .contains("data['a.server']");
  }

  @Test
  void otherTextHasNoObject() {
    assertThat(fieldOf("nameserver 10.0.0.2\n", "10.0.0.2")).isEmpty();
  }

  @Test
  void evidenceInsideACorefileIsInTheFieldThatHoldsIt() {
    Report report =
        WhyDns.check(
            Source.of(
                "coredns.json",
                """
                {"kind": "ConfigMap", "metadata": {"name": "coredns", "namespace": "kube-system"},
                 "data": {"Corefile": ". {\\n  forwad . 10.0.0.2\\n}\\n"}}
                """));

    assertThat(
            report
                .snapshot()
                .fieldAt(report.findings().get(0).diagnosis().evidence().get(0).span()))
        .contains(new ObjectField("ConfigMap", "kube-system", "coredns", "data.Corefile"));
    assertThat(JsonRenderer.create().render(report)).contains("\"path\" : \"data.Corefile\"");
  }
}
